"""The lesson without a server: every frame, computed here, and a player that picks among them."""
