"""A guided lesson as a SCORM 1.2 package. In it, script/tour/gradebook.js reports to the course."""

import io
import zipfile
from collections.abc import Mapping

from ffn_widget.lesson.tour import Tour
from ffn_widget.ui import markup, page

# By this, the page knows that it is meant to report.
_MARK = b'<meta name="scorm" content="1.2">'


def package(html: bytes, tour: Tour, beside: Mapping[str, bytes]) -> bytes:
    """A zip of an exported page that holds `tour`, and of the files that it needs beside it."""
    files = {"index.html": html.replace(b"<head>", b"<head>" + _MARK, 1), **beside}
    title = tour.title.striptags()[:200] or page.TITLE  # as long as the standard allows
    manifest = markup.render("tour/imsmanifest.xml", title=title, tour=tour, files=files)
    zipped = io.BytesIO()
    with zipfile.ZipFile(zipped, "w") as archive:
        for name, data in {"imsmanifest.xml": manifest.encode(), **files}.items():
            entry = zipfile.ZipInfo(name)  # It has no date, so the same lesson gives the same zip.
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return zipped.getvalue()
