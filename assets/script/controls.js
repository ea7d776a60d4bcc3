// Native inputs for a view's settings. Every value is text, as it stands in the URL.

const MAX_SENT = 140_000; // Above every limit that Python checks, so that Python gives the message.

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function makeControl(box, group, spec, onChange) {
  if (spec.typed) return typedControl(box, onChange);
  if (spec.kind === "slider") return sliderControl(box, onChange);
  if (spec.kind === "select") return selectControl(box, onChange);
  return radioControl(box, group, onChange);
}

function radioControl(box, group, onChange) {
  box.addEventListener("change", (event) => onChange(event.target.value));
  return {
    setOptions(options) {
      const radios = options.filter(([, label]) => label).map(([value, label]) =>
        element("label", {},
          element("input", { type: "radio", name: group, value, autocomplete: "off" }),
          element("bdi", {}, label)));
      box.querySelector(".options").replaceChildren(...radios);
    },
    show(value) {
      for (const radio of box.querySelectorAll("input")) radio.checked = radio.value === value;
    },
  };
}

function selectControl(box, onChange) {
  const select = box.querySelector("select");
  select.addEventListener("change", () => onChange(select.value));
  return {
    setOptions(options) {
      const own = element("option", { value: "", hidden: true }, "your own");
      select.replaceChildren(...options.map(([value, label]) => new Option(label, value)), own);
    },
    show(value) {
      select.value = value ?? "";
    },
  };
}

function sliderControl(box, onChange) {
  const slider = box.querySelector("input");
  let options = [];
  const index = () => slider.value - slider.min;
  const describe = () => {
    slider.setAttribute("aria-valuetext", options[index()][1]);
    box.querySelector(".reading").textContent = options[index()][1];
  };
  const choose = () => {
    describe();
    onChange(options[index()][0]);
  };
  slider.addEventListener("input", choose);
  return {
    setOptions(given) {
      options = given;
      // Where the options count up by one, the slider's own number is the value.
      const first = Number(options[0][0]);
      slider.min = options.every(([value], i) => Number(value) === first + i) ? first : 0;
      slider.max = Number(slider.min) + options.length - 1;
    },
    show(value) {
      slider.value = Number(slider.min) + options.findIndex(([each]) => each === value);
      describe();
    },
    atEnd: () => slider.value === slider.max,
    moveTo(position) {
      slider.value = Number(slider.min) + position(index());
      choose();
    },
  };
}

function typedControl(form, onChange) {
  const field = form.querySelector("input:not([type=file]), textarea");
  const message = form.querySelector(".message");
  let shown = null;
  let sent = null;
  const send = (text) => onChange((sent = text).slice(0, MAX_SENT));

  form.addEventListener("submit", (event) => event.preventDefault());
  // Listening for the click, not the submit, also works where a sandbox forbids forms.
  form.querySelector("button").addEventListener("click", (event) => {
    event.preventDefault();
    send(field.value);
  });
  field.addEventListener("change", () => field.value !== sent && send(field.value));
  field.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    send(field.value);
  });
  form.querySelector("[type=file]")?.addEventListener("change", ({ target }) => {
    // Python gets the bytes, and decides what they say.
    const reader = new FileReader();
    reader.onload = () => {
      sent = field.value;
      onChange(reader.result);
      target.value = "";
    };
    if (target.files.length) reader.readAsDataURL(target.files[0].slice(0, MAX_SENT * 0.75));
  });

  return {
    // What the learner typed stays in the field: while it is refused, and while it is not in use.
    show(value, { asked = false, fresh = false } = {}) {
      const untouched = sent === null || field.value === sent || field.value === shown;
      if (fresh || (value && (asked ? untouched : value !== shown))) field.value = sent = value;
      if (fresh || asked) this.showError(null);
      // These fields lie far below what they change.
      if (asked && value && form.closest(".secondary")) message.append(element("a", { href: "?" }, "Applied: see the result ↑"));
      shown = value;
    },
    showError(error, refused, accept) {
      field.setAttribute("aria-invalid", Boolean(error && !error.offer));
      message.classList.toggle("offer", Boolean(error?.offer));
      message.replaceChildren(error?.message ?? "");
      if (error?.offer) message.append(" ", offerButton(error.offer, accept));
      if (error && refused !== undefined && sent === null) field.value = refused;
    },
  };
}

function offerButton(offer, accept) {
  return element("button", { type: "button", onclick: () => accept(offer.changes) }, offer.button);
}

// Play, step and rewind move a slider. The timer is the browser's, and waits for each frame.
function transport(box, slider, isIdle) {
  const play = box.querySelector("[value=play]");
  let timer = null;
  const pause = () => {
    clearInterval(timer);
    timer = null;
    play.textContent = "Play";
  };
  const advance = () => {
    if (slider.atEnd() || !box.offsetParent || play.matches(":disabled")) pause();
    else if (isIdle()) slider.moveTo((i) => i + 1);
  };
  box.addEventListener("click", ({ target }) => {
    if (!target.matches("button")) return;
    const wasPlaying = timer !== null;
    pause();
    if (target.value === "step") slider.moveTo((i) => i + 1);
    if (target.value === "rewind") slider.moveTo(() => 0);
    if (target.value === "play" && !wasPlaying) {
      if (slider.atEnd()) slider.moveTo(() => 0);
      timer = setInterval(advance, 400);
      play.textContent = "Pause";
    }
  });
  return pause;
}
