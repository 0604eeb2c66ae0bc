"""Making a decision tree from the lines of a table.

The tree asks for the state of each neighbour in turn, and last for that of the cell itself. Those
are its *questions*. It is kept as one list, in which a node is a run of *entries*, one for each
state. An entry says where the next node starts, or for the last question gives the next state.

A line of the table matches some states for each question, and the first line that matches them all
decides. So each answer rules out some of the lines. A node stands for a question and the lines that
still match when it is asked, and two paths that leave the same lines share a node. A set of lines
is kept as one integer, whose bit n stands for line n.
"""

from collections import defaultdict
from collections.abc import Iterable

from ..support.budget import check_deadline

MOST_ENTRIES = 5_000_000
"""The limit on the entries that are worked out for a tree."""

# An entry takes longer to work out in a long table. So it counts once more towards the limit for
# every block of this many lines.
_LINES_PER_BLOCK = 2000

StateSet = tuple[int, ...]

Condition = tuple[StateSet, ...]
"""For each of the tree's questions, the states that a line matches."""


class TooIntricate(Exception):
    """The tree would take too long to make."""


def decision_tree(results: dict[Condition, int], states: int, questions: int) -> list[int]:
    """The tree of a table, in the layout that decisions.py describes.

    Args:
        results: for the condition of each line, in order, the next state that the line gives.
    """
    builder = _Builder(results, states, questions)
    all_lines = (1 << len(results)) - 1
    builder.node_for(0, all_lines)
    return builder.tree


class _Builder:
    def __init__(self, results: dict[Condition, int], states: int, questions: int) -> None:
        self.tree: list[int] = []
        self._results = list(results.values())
        self._last_question = questions - 1
        # A *visit* works out one node, and so an entry for each state.
        cost_of_entry = 1 + len(results) // _LINES_PER_BLOCK
        self._most_visits = MOST_ENTRIES // states // cost_of_entry
        # Where each node starts in the tree, by its question and the lines that still match.
        self._visited: dict[tuple[int, int], int] = {}
        # The same, by its question and its entries, so that equal nodes are stored only once.
        self._nodes: dict[tuple[int, ...], int] = {}

        # By question and state, the lines that match that answer.
        self._matching_answer = [[0] * states for _ in range(questions)]
        # By question, the lines that match any answer to it and to all the later ones.
        self._sure_to_match = [0] * questions
        sure_to_match = (1 << len(results)) - 1
        for question in reversed(range(questions)):
            sets = [condition[question] for condition in results]
            matching_anything = 0
            for state_set, lines in _lines_by_set(sets):
                for state in state_set:
                    self._matching_answer[question][state] |= lines
                if len(state_set) == states:
                    matching_anything |= lines
            sure_to_match &= matching_anything
            self._sure_to_match[question] = sure_to_match

    def node_for(self, question: int, matching: int) -> int:
        """Where the node starts that asks this question, when these lines still match."""
        if sure := matching & self._sure_to_match[question]:
            # No line after the first sure one can ever decide, so more paths can share this node.
            up_to_first_sure = sure ^ (sure - 1)  # The lowest set bit, and all the bits below it.
            matching &= up_to_first_sure
        node = self._visited.get((question, matching))
        if node is not None:
            return node
        check_deadline()
        if len(self._visited) > self._most_visits:
            raise TooIntricate

        left_by_state = (matching & lines for lines in self._matching_answer[question])
        if question == self._last_question:
            entries = self._next_states(left_by_state)
        else:
            entries = [self.node_for(question + 1, lines) for lines in left_by_state]
        node = self._stored(question, entries)
        self._visited[question, matching] = node
        return node

    def _next_states(self, matching_by_state: Iterable[int]) -> list[int]:
        """For each state of the cell itself, the result of the first line that matches.

        If no line matches, the cell keeps its state.
        """
        next_states = []
        for state, lines in enumerate(matching_by_state):
            if lines:
                lowest_bit = lines & -lines
                first_line = lowest_bit.bit_length() - 1
                next_states.append(self._results[first_line])
            else:
                next_states.append(state)
        return next_states

    def _stored(self, question: int, entries: list[int]) -> int:
        """Adds a node to the tree, unless it is there already, and gives where it starts."""
        content = (question, *entries)
        if content not in self._nodes:
            self._nodes[content] = len(self.tree)
            self.tree += entries
        return self._nodes[content]


def _lines_by_set(sets: list[StateSet]) -> Iterable[tuple[StateSet, int]]:
    """Takes each line's set of states for one question, and groups the lines by those sets."""
    # Setting a bit of a long integer would copy it all, so the bits are first gathered as bytes.
    bits: defaultdict[StateSet, bytearray] = defaultdict(lambda: bytearray(len(sets) // 8 + 1))
    for line, state_set in enumerate(sets):
        bits[state_set][line // 8] |= 1 << (line % 8)
    for state_set, lines in bits.items():
        yield state_set, int.from_bytes(lines, "little")
