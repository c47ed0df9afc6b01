"""A finger on a page's hand, by Chromium's own touch events."""

import time

from .browsing import card


class Finger:
    """Each event says when it happened, so a busy machine does not turn a flick into a slow drag."""

    def __init__(self, page):
        self.page, self.screen = page, page.context.new_cdp_session(page)
        self.now = time.time()

    def on(self, name):
        """The card's corner, which nothing covers."""
        box = card(self.page, name).bounding_box()
        return box["x"] + 13, box["y"] + 24

    def send(self, kind, *points, after=0.02):
        self.now += after
        touches = [{"x": x, "y": y, "id": number} for number, (x, y) in enumerate(points)]
        self.screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches, "timestamp": self.now})

    def stroke(self, *points, seconds=0.1, after=1.0, hold=False, end="touchEnd"):
        self.send("touchStart", points[0], after=after)
        if hold:
            self.page.wait_for_selector(".card.carried")
        for point in points[1:]:
            self.send("touchMove", point, after=seconds / len(points))
            self.page.evaluate("new Promise(requestAnimationFrame)")  # or Chromium would join two moves into one
        if end:
            self.send(end)

    def tap(self, name):
        self.stroke(self.on(name))

    def double_tap(self, name, apart=0.12):
        point = self.on(name)
        self.stroke(point)
        self.stroke(point, after=apart)

    def sweep(self, first, last):
        self.stroke(self.on(first), self.on(last))

    def flick(self, name, across=0, up=150, **how):
        x, y = self.on(name)
        self.stroke((x, y), (x, y - min(20, up)), (x + across, y - up), **how)

    def drag(self, name, onto, **how):
        self.stroke(self.on(name), self.on(onto), hold=True, **how)
