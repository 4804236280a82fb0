# As the Caribbean writes it. A comma would also break the numbers in SVG, in addresses and in data attributes.
DECIMAL_SEPARATOR = "."
