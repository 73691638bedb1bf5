"""Users' text that must stay text."""

CLASSES = ["<script>alert(1)</script>", "=1+1", "../x", "安全帽", "a|b *c* @team"]
IMAGES = ["=1+1.png", "安全帽.png", "a&b '.png"]
COMMENTS = [
    '"><img src=x onerror=alert(1)>',
    "=SUM(A1:A9)\nsecond line",
    "<r>&</r>",
    "http://example.invalid/",
]
