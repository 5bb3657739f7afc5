"""The built-in clustering algorithms. Like any other plugin, they import only `catalog.plugin`."""
