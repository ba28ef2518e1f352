"""Shows that an asset's data is what it was, so that what reads it need not run again."""
