"""Rules that go by a name, written in lower case without spaces or punctuation."""

LIFE = "B3/S23"

NAMES = {
    "life": LIFE,
    "conway": LIFE,
    "conwayslife": LIFE,
    "gameoflife": LIFE,
    "conwaysgameoflife": LIFE,
    "highlife": "B36/S23",
    "seeds": "B2/S",
    "dayandnight": "B3678/S34678",
    "daynight": "B3678/S34678",
    "lifewithoutdeath": "B3/S012345678",
    "34life": "B34/S34",
    "diamoeba": "B35678/S5678",
    "morley": "B368/S245",
    "move": "B368/S245",
    "replicator": "B1357/S1357",
    "longlife": "B345/S5",
    "drylife": "B37/S23",
    "pedestrianlife": "B38/S23",
    "eightlife": "B3/S238",
    "2x2": "B36/S125",
    "maze": "B3/S12345",
    "coral": "B3/S45678",
    "anneal": "B4678/S35678",
}
