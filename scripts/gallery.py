#!/usr/bin/env python3
"""Print the README's picture: random tilings, side by side. Run it where the Python package is installed."""

from xml.etree import ElementTree

import tilecount

SVG = "http://www.w3.org/2000/svg"
PIXELS_HIGH = 220


def main() -> None:
    tilings = [
        tilecount.sample("12x12", squares=range(2, 7), seed=1),
        tilecount.sample("8x8", remove="3..4,3..4", tiles="pentominoes:1", seed=1),
        tilecount.sample("hexagon:5", lattice="triangle", tiles="lozenge", seed=1),
        tilecount.sample("hexagon:5", lattice="hex", remove=(4, 8), tiles="trihexes", seed=1),
    ]
    ElementTree.register_namespace("", SVG)
    gallery = ElementTree.Element(f"{{{SVG}}}svg", height=str(PIXELS_HIGH))
    left = 0
    for tiling in tilings:
        assert tiling is not None
        picture = ElementTree.fromstring(tiling.svg())
        width = round(PIXELS_HIGH * float(picture.attrib["width"]) / float(picture.attrib["height"]))
        picture.attrib.update(x=str(left), width=str(width), height=str(PIXELS_HIGH))
        # Crisp edges would drop the outlines that are thinner than a pixel.
        picture.attrib.pop("shape-rendering", None)
        gallery.append(picture)
        left += width
    gallery.set("width", str(left))
    print(ElementTree.tostring(gallery, encoding="unicode"))


if __name__ == "__main__":
    main()
