"""A Canvas QTI package, which text2qti writes."""

import io
import zipfile
from copy import copy
from html import escape

from text2qti.config import Config
from text2qti.qti import QTI
from text2qti.quiz import GroupStart, Quiz
from text2qti.xml_imsmanifest import imsmanifest

from ffn_widget.common.language import translated
from ffn_widget.teaching.homework.assignment import Assignment


def package(work: Assignment) -> bytes:
    quiz = Quiz(work.render("canvas.txt", minus="-"), config=Config())
    starts = [each for each in quiz.questions_and_delims if isinstance(each, GroupStart)]
    for start, group in zip(starts, work.groups, strict=True):
        start.group.title_xml = escape(translated(group.title))  # Its syntax cannot name a group.
    # text2qti adds up every variant's point, though a learner gets one from each group.
    quiz.points_possible = len(work.groups) + len(work.quiz)
    qti = QTI(quiz)
    # text2qti puts today's date in the manifest and in the archive. Neither may vary.
    qti.imsmanifest_xml = imsmanifest(
        manifest_identifier=qti.manifest_identifier,
        assessment_identifier=qti.assessment_identifier,
        dependency_identifier=qti.dependency_identifier,
        images={},
        date="1980-01-01",
    )
    undated = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(qti.zip_bytes())) as old, zipfile.ZipFile(undated, "w") as new:
        for entry in old.infolist():
            entry.date_time = (1980, 1, 1, 0, 0, 0)
            new.writestr(copy(entry), old.read(entry))
    return undated.getvalue()
