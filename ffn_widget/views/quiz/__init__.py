"""Quiz: did it stick?"""

from ffn_widget.ui.view import View
from ffn_widget.views import Course
from ffn_widget.views.quiz import frame
from ffn_widget.views.quiz.questions import built_in_quiz


def build(course: Course) -> View:
    questions = course.quiz or built_in_quiz()
    return View(
        "quiz",
        frame.settings(questions),
        frame.parts(questions),
        facts=lambda: {"questions": questions, "written": frame.written},
    )
