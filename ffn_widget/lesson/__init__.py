"""From a request to a frame, and guided lessons."""
