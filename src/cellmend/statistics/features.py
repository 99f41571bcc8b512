"""Every feature that the forests read, with its meaning. Each means the same in any table, and none holds a value.

Counts leave the cell's own row out. A layout keeps each character's class (`Aa-999`), a shape only the runs (`Aa-9`),
and an alphabet only the set of classes. A group is the rows that share a dependency's key. NaN means "does not apply".
"""

VALUE = {
    "leave_one_out_count": "other rows that hold the value",
    "share": "their share of the table",
    "count_excess": "log of that count, less the column's typical one",
    "length": "characters",
    "length_ratio": "length over the column's mean",
    "digits": "share of digits among the characters",
    "letters": "share of letters among the characters",
    "foreign": "characters outside ASCII",
    "placeholder": "which kind of placeholder it could be, or 0",
    **{f"{form}_share": f"share of the rows with its {form}" for form in ("layout", "shape", "alphabet", "length")},
    **{f"{form}_other_values": f"other values with its {form}" for form in ("layout", "shape", "alphabet", "length")},
    "shape_ratio": "its shape's share over the column's mean",
    "log_probability": "under the column's character trigram model",
    "fluency": "the same for each character",
    "fluency_excess": "fluency less the column's mean",
    "worst_character": "log probability of its least expected character",
    "worst_excess": "the same less the column's mean",
    "rarest_character": "weight of its rarest character in the other values",
    "rarest_trigram": "weight of its rarest trigram in the other values",
    "unseen_trigrams": "trigrams that no other value has",
    "listed": "share of its words that the lexicon has",
    "strange_words": "words that neither the lexicon nor another value has",
    "rarest_word": "log probability of its rarest word",
    "mark": "share of the table's errors that leave a piece of text which it holds",
    "spread": "distance of its number from the median, in quartile ranges",
    "log_spread": "the same on a log scale",
    "tail": "share of the numbers that lie at least as far out",
    "gap": "distance to the nearest other number",
    "magnitude_share": "share of the numbers with its sign and half-decade",
    "cohesion": "how often rows that share a key with its rows hold it too",
    "clumping": "cohesion beyond chance",
    "disorder": "how much less its rows agree on the columns that it determines than other values' rows",
    "elsewhere": "its count in another column over its count here",
    "has_home": "whether it looks like a value of another column",
    "separation": "how surprisingly it keeps to the first or last rows of the table",
}

COLUMN = {
    "column_rows": "log of the rows",
    "column_distinct": "log of the distinct values",
    "column_blanks": "share of blanks",
    "column_novelty": "share of the cells whose value no other holds",
    "column_twice": "share of the cells whose value one other holds",
    "column_top": "share of the commonest value",
    "column_second": "share of the next",
    "column_typical_count": "mean log count of a cell's value",
    "column_numbers": "share of numbers",
    "column_foreign": "share of the cells with a character outside ASCII",
    "column_unseen": "share of the cells with a trigram of their own",
    "column_misspelt": "share of the cells that are rare twins of common values",
    "column_listed": "share of the words that the lexicon has",
    "column_strange": "share of the words that occur nowhere else",
    "column_strength": "strength of the strongest dependency",
    **{f"column_{name}": f"mean {name}" for name in ("length", "fluency", "worst_character", "digits", "letters")},
    **{f"column_{form}_share": f"mean {form}_share" for form in ("layout", "shape", "alphabet")},
    "examples": "errors that the table's noise was learned from",
}

_DEPENDENCY = {
    "strength": "how far its key tells its target, beyond chance",
    "purity": "share of the rows that hold their group's commonest value",
    "clarity": "the same among values that are particular to their group",
    "concentration": "how readily a group takes on a new value",
}

ROW = {
    **{f"main_dependency_{name}": f"of the strongest one whose key recurs: {of}" for name, of in _DEPENDENCY.items()},
    "main_dependency_others": "other rows in that group",
    "main_dependency_share": "share of them that hold the value",
    "group_separation": "how surprisingly the value keeps to the first or last rows of its strongest group",
    "informed_keys": "strength of all the dependencies whose key recurs",
    "most_together": "most other rows of one group that hold the value",
    "best_lift": "log of how much likelier its best group makes the value",
    "row_lift": "the same for all its groups together",
    "row_blanks": "blanks in the row beyond what is usual",
    "substrings_kept": "share of the column's substring dependencies that hold in the row",
    "second_odds": "odds of the second-best candidate",
}

CANDIDATE = {
    "odds": "log odds that the candidate is the truth, by spelling and row",
    "typo_odds": "the same by spelling alone",
    "row_odds": "the same by the row alone",
    "margin": "odds less those of the best other candidate",
    "distance": "edits between value and candidate",
    "similarity": "share of their characters in common",
    "head": "characters that both begin with",
    "tail_kept": "characters that both end with",
    "added": "characters between those in the value",
    "dropped": "characters between those in the candidate",
    "digits_changed": "whether only digits differ",
    "letters_changed": "whether only letters differ",
    "no_marks_changed": "whether only letters and digits differ",
    "case_only": "whether only case differs",
    "uniform": "whether one character stands for another throughout",
    "reordered": "whether the same characters stand in another order",
    "seen": "probability of this edit in the table's noise",
    "marked": "share of the table's errors that leave what the value has",
    "truth_marked": "the same for what the candidate has",
    "manner": "share of the table's errors that add and drop as many characters of these classes",
    "word_gain": "log of how much likelier the candidate's words are",
    "fluency_gain": "log of how much likelier its characters are",
    "substring_gain": "substring dependencies that it keeps, less those that the value keeps",
    "number_ratio": "log of the ratio of the two numbers",
    "truth_count": "rows that hold the candidate",
    "truth_share": "their share of the filled cells",
    "truth_lead": "their count over the value's",
    **{
        f"truth_{name}": f"the candidate's {name}"
        for name in (
            "shape_share",
            "layout_share",
            "fluency",
            "worst_character",
            "magnitude_share",
            "length",
            "cohesion",
        )
    },
    "from_near_values": "it is a value of the column that is one slip away",
    "from_distant_values": "it is the likest common value",
    "from_mended_words": "it respells one word",
    "from_local_edits": "it edits the least expected character",
    "from_rescaled_numbers": "it moves the number by a power of ten or to the other sign",
    "from_undone_noise": "it undoes one of the table's frequent edits",
    "from_corrected_values": "the user corrected the same value to it",
    "from_group": "it leads one of the cell's groups",
    "from_mode": "it is among the column's commonest values",
    "from_row": "another cell of the row holds it",
    **{f"best_dependency_{name}": f"of the one that speaks most for it: {of}" for name, of in _DEPENDENCY.items()},
    "others": "other filled rows in that group",
    "together": "those that hold the candidate",
    "best_dependency_own": "those that hold the value",
    "best_dependency_share": "the candidate's share of the group",
    "best_dependency_rest": "the same without the rows that hold the value",
    "best_dependency_gain": "log of how much likelier the group makes the candidate than the value",
    "best_dependency_respelt": "whether the row's key is itself misspelt",
    "worst_gain": "the least such gain in any group",
    "votes_for": "weight of the groups that prefer the candidate",
    "votes_against": "weight of the groups that prefer the value",
    "votes_absent": "weight of the groups that lack the candidate",
    "key_upheld": "how far the row's other cells agree with that key",
    "key_opposed": "how far they contradict it",
    "key_standing": "the difference",
    "own_upheld": "how far the cells that depend on this one agree with it",
    "own_opposed": "how far they contradict it",
}

# An error type is one of blank, misspelt, conflicting and strange. Rates are by the first stage's probabilities.
RATES = {
    "first": "the first stage's probability",
    "error_type": "the suspect's error type",
    "value_first": "mean first probability of the cells with this value",
    "key_doubt": "first probability of the key that speaks against the cell",
    "blamed_as_key": "first probability of the cells that this one speaks against",
    "row_doubt": "first probability of the row's other cells, added up",
    "edit_pattern_values": "values of the column that differ from their candidate by the same edit",
    "edit_pattern_share": "their share of the misspelt values",
    "edit_pattern_first": "their mean first probability",
    "edit_pattern_attested": "share of them whose candidate the column holds",
    "edit_pattern_supported": "share of them whose candidate a group prefers",
    "type_rate": "the column's rate of this error type",
    "type_mean": "mean first probability of its suspects",
    "type_sure": "the rate of those that are sure",
    "column_rate": "the column's rate of all errors",
    "column_sure": "the rate of those that are sure",
    "table_type_rate": "the other columns' rate of this error type",
    "table_type_reach": "share of the other columns that have it",
    "table_keyed": "highest rate of it with a strong key behind the candidate, in any column",
    "table_rate": "the other columns' rate of all errors",
    "table_sure": "the table's rate of sure errors",
    "table_reach": "share of the columns that have sure errors",
}

_CHECKED = {
    "checked": "checked suspects of this error type",
    "wrong": "share of those that were wrong",
    "surprise": "log of how much more often they were wrong than foreseen",
    "mended": "share of the wrong ones whose best candidate was the truth",
}

LABELS = {
    **{
        f"{scope}_type_{name}": f"in the {scope}: {of}"
        for scope in ("column", "table")
        for name, of in _CHECKED.items()
    },
    "corrected_share": "share of the column's labels that are corrections",
    "table_corrected": "the same for the table",
    "value_confirmed": "labels that give this value as true",
    "value_corrected": "labels that correct this value",
    "shape_confirmed": "labels that confirm a value of its shape",
    "shape_corrected": "labels that correct a value of its shape",
    "group_labels_value": "how firmly checked rows with the same keys speak for the value",
    "group_labels_candidate": "the same for the candidate",
}

# The first stage reads a cell with its likeliest candidate. The second stage and the ranker read all.
FIRST_STAGE = VALUE | COLUMN | ROW | CANDIDATE
FEATURES = FIRST_STAGE | RATES | LABELS
