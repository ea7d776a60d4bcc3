"""Training's Play button, and its links."""


def test_play_stops_for_a_held_thumb_and_for_a_translated_pause(visit, live):
    learner = visit(f"{live}?view=training&width=4&seed=42&step=0")
    page, slider = learner.frame, learner.role("slider", "Step")
    button = page.locator('[data-transport] [value="play"]')
    button.evaluate("b => b.querySelector('.pause').textContent = 'Pausa'")
    for interrupt in (lambda: slider.dispatch_event("pointerdown"), button.click):
        button.click()
        assert button.inner_text() == "Pausa"
        interrupt()
        stopped_at = slider.input_value()
        page.wait_for_timeout(900)
        assert (button.inner_text(), slider.input_value()) == ("Play", stopped_at)

    assert page.locator('[data-transport] [value="step"]').is_enabled()
    learner.slide("Step", slider.get_attribute("max"))
    assert page.locator('[data-transport] [value="step"]').is_disabled()

    learner.click("link", "XOR")
    assert learner.role("textbox", "Seed").input_value() == "42"
    assert learner.role("radio", "4").is_checked()
