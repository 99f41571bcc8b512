"""Tables kept between passes, so that a source is read and encoded once however long it is."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from cellmend.table import Column, Table
from cellmend.table.spill import Spill


@dataclass(frozen=True)
class Kept:
    """A table's two places spilled. The values of all its columns lie end to end, `sizes` of them for each."""

    spill: Spill
    names: tuple[str, ...]
    codes: int
    values: int
    sizes: tuple[int, ...]

    @classmethod
    def of(cls, table: Table, spill: Spill) -> "Kept":
        narrow = [column.codes.astype(np.min_scalar_type(len(column.values))) for column in table.columns]
        codes = pl.DataFrame({str(position): array for position, array in enumerate([table.rows, *narrow])})
        # Adding "" copies the values, which otherwise hold on to all the text that they were found in.
        values = pl.concat([column.values.alias("values") for column in table.columns]) + ""
        sizes = tuple(len(column.values) for column in table.columns)
        return cls(spill, table.names, spill.put(codes), spill.put(values.to_frame()), sizes)

    def table(self) -> Table:
        rows, *codes = self.spill[self.codes]
        values, ends = self.spill[self.values].to_series(), np.cumsum(self.sizes).tolist()
        columns = (
            Column(name, values[end - size : end].rechunk(), narrow.to_numpy().astype(np.int32))
            for name, narrow, size, end in zip(self.names, codes, self.sizes, ends, strict=True)
        )
        return Table(tuple(columns), rows.to_numpy())
