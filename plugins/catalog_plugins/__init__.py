"""The built-in algorithms. Like any other plugin, they import only `catalog.plugin`."""
