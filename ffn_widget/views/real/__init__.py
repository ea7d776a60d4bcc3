"""What the views of real models share. This is no view itself."""
