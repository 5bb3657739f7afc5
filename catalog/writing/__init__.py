"""Makes every change to the catalog atomically: imports, edits, trees, rebuilds and restores."""
