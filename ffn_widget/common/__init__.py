"""What every other folder uses: errors, language, assets and saving."""
