"""What views share: settings, frames, charts and markup. Nothing here knows a view."""
