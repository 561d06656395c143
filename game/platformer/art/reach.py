#!/usr/bin/env python3
"""Checks that every beacon, lantern and coin can be reached, and that no ledge is a trap.

Tries a fan of jumps from every place to stand. Lifts count as planks along their whole path, and
enemies are ignored. The way to the beacon must also work with a weaker run and jump.
"""

import sys

from levels import MAPS, Level
from pixels import TILE

RUN, JUMP, SPRING, GRAVITY, STEP = 100, 310, 480, 900, 1 / 60
HALF_WIDTH, HEIGHT = 5, 14


class Explorer:
    def __init__(self, level, strength):
        self.level, self.run, self.jump = level, RUN * strength, JUMP * strength
        self.cell = {(x, y): cell for x, y, cell in level.cells()}
        self.planks = {place for place, cell in self.cell.items() if cell == "="}
        for kind, left, top, values in level.objects():
            if kind == "lift":
                self.planks |= {(round((left + values["travel_x"] * i / 8) / TILE) + n,
                                 round((top + values["travel_y"] * i / 8) / TILE))
                                for i in range(9) for n in range(3)}
        self.touched = set()

    def covered(self, x, y):
        return {(int(px // TILE), int(py // TILE))
                for px in (x - HALF_WIDTH, x + HALF_WIDTH) for py in (y - HEIGHT, y - 0.01)}

    def blocked(self, x, y):
        return any(self.level.at(*place) == "#" or not 0 <= place[0] < self.level.width
                   for place in self.covered(x, y))

    def fly(self, x, y, vy, direction, start, stop):
        """The cell where a jump ends, steering between two times; None if it ends badly."""
        seen = set()
        for frame in range(240):
            dx = direction * self.run * STEP * (start <= frame * STEP < stop)
            x += 0 if self.blocked(x + dx, y) else dx
            vy += GRAVITY * STEP
            below, row = y + vy * STEP, int((y + vy * STEP) // TILE)
            if vy > 0 and y <= row * TILE:
                for column in (int((x + side) // TILE) for side in (0, -HALF_WIDTH, HALF_WIDTH)):
                    if self.cell.get((column, row)) == "#" or (column, row) in self.planks:
                        if self.cell.get((column, row - 1)) == "^":
                            return None
                        self.touched |= seen
                        return column, row - 1
            y, vy = (y, 0) if self.blocked(x, below) else (below, vy)
            seen |= self.covered(x, y)
        return None

    def moves(self, column, row):
        x, y = (column + 0.5) * TILE, (row + 1) * TILE
        speeds = [SPRING] if self.cell.get((column, row)) == "s" else [self.jump, self.jump / 2, 0]
        ends = {self.fly(x + direction * edge, y, -speed, direction, start, stop)
                for speed in speeds for direction in (-1, 1)
                for edge in (0, 8) if not self.blocked(x + direction * edge, y)
                for start, stop in ((0, 0.15), (0, 0.4), (0, 9), (0.3, 9))}
        if (column, row + 1) in self.planks:
            ends.add(self.fly(x, y + 1, 0, 0, 0, 0))
        return ends - {None}

    def explore(self):
        """{place: the places one move away}, for all that the player can reach."""
        graph, queue = {}, [place for place, cell in self.cell.items() if cell == "P"]
        while queue:
            place = queue.pop()
            if place not in graph:
                graph[place] = self.moves(*place)
                queue += graph[place]
        return graph


def problems(level):
    full = Explorer(level, 1)
    graph = full.explore()
    yield from (f"'{cell}' at {x},{y} is out of reach" for x, y, cell in level.cells()
                if cell in "oLB" and (x, y) not in full.touched)
    goal = next((x, y) for x, y, cell in level.cells() if cell == "B")
    safe = {goal}
    while more := {place for place, ends in graph.items() if ends & safe} - safe:
        safe |= more
    yield from (f"no way on from {x},{y}" for x, y in sorted(set(graph) - safe))
    if goal not in Explorer(level, 0.9).explore():
        yield "the main route needs more than 90% of the hero's run and jump"


if __name__ == "__main__":
    found = [f"{path.name}: {problem}" for path in MAPS for problem in problems(Level(path))]
    print("\n".join(found) or "Everything is within reach.")
    sys.exit(bool(found))
