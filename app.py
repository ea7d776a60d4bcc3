"""The lesson, for `panel serve app.py`."""

from ffn_widget.live import serve_page

serve_page()
