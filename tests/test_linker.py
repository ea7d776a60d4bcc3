import pytest

from ffn_widget.ui.linker import as_expression, link


def test_each_module_comes_once_after_its_imports_and_only_the_last_exports():
    files = {
        "a.js": "// Gone.\nexport const a = 1;\n",
        "in/b.js": 'import { a as one } from "../a.js";\nexport function b() {}\n',
        "c.js": 'import { a } from "./a.js";\nimport { b } from "./in/b.js";\nexport class C {}\n',
    }
    code = link(["in/b.js", "c.js"], files.get)
    assert code.count("const a = 1") == code.count("export") == 1 and "Gone" not in code
    assert (
        code.index("const a = 1") < code.index("const { a: one } = $a_js") < code.index("class C")
    )


@pytest.mark.parametrize("before", ["", 'f("`");', "f('`');", "f(/[/`]/);", "f(1 / 2); // `"])
def test_the_text_of_a_template_literal_is_left_alone(before):
    text = '\n// Kept.\n/** So is this. */\nimport { x } from "./x.js";\nexport const y = \\`;\n'
    literal = f"`{text}${{ f({{ a: `{text}` }}) }}{text}`"
    module = f"{before}\n// Gone.\nexport const a = {literal};\n// Gone.\n"
    code = as_expression(link(["a.js", "b.js"], lambda name: module))
    assert code.count(literal) == 2 and "Gone" not in code


@pytest.mark.parametrize(
    ("first", "named"),
    [
        ('import { b } from "./b.js";\n', "imports itself"),
        ("export default 1;\n", "cannot be linked"),
    ],
)
def test_what_it_cannot_link_is_refused(first, named):
    with pytest.raises(ValueError, match=named):
        link(["b.js"], {"a.js": first, "b.js": 'import { a } from "./a.js";\n'}.get)
