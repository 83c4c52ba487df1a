"""Surveying the whole result, in the cards' place: as a ``map``, or as a ``tree`` of classes.

``map.js`` joins three scripts: ``camera.js`` pans and zooms, ``scene.js`` paints, and
``selection.js`` acts on the verbs that are chosen.
"""
