"""The classification tasks, and the integrity constraints written for each (model-written, from the column names)."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import pandas as pd


@dataclass(frozen=True)
class Task:
    name: str
    target: str
    seeds: int
    violations: Callable[[pd.DataFrame], pd.DataFrame]

    def read(self, folder: Path) -> tuple[pd.DataFrame, pd.Series]:
        rows = pd.read_csv(folder / f"{self.name}.csv", dtype=str, keep_default_na=False)
        return rows, rows.pop(self.target)


def _pima(rows):
    return rows[["glucose", "blood_pressure", "skin_thickness", "insulin", "bmi"]] <= 0


def _titanic(rows):
    return pd.DataFrame({"age": ~rows.age.between(0, 100), "fare": ~(rows.fare > 0), "embarked": rows.embarked.isna()})


def _housing(rows):
    return pd.DataFrame(
        {
            "LotFrontage": rows.LotFrontage.isna(),
            "Electrical": rows.Electrical.isna(),
            "MasVnrArea": rows.MasVnrArea.isna() | ((rows.MasVnrType == "None") & (rows.MasVnrArea > 0)),
            "GarageYrBlt": rows.GarageYrBlt < rows.YearBuilt,
            "YearRemodAdd": (rows.YearRemodAdd < rows.YearBuilt) | (rows.YearRemodAdd > rows.YrSold),
            "BsmtExposure": rows.BsmtExposure.isna() & (rows.TotalBsmtSF > 0),
        }
    )


def _thyroid(rows):
    flags = rows[["TSH", "T3", "TT4", "T4U", "FTI"]].isna()
    return flags.assign(age=~rows.age.between(0, 110), sex=~rows.sex.isin(["F", "M"]))


def _apps(rows):
    return pd.DataFrame(
        {
            "Size": rows.Size.isna(),
            "Reviews": rows.Reviews > rows.Install,
            "Type": ~rows.Type.isin(["Free", "Paid"]) | ((rows.Type == "Free") & (rows.Price > 0)),
            "Content Rating": rows["Content Rating"].isna() | (rows["Content Rating"] == "Unrated"),
        }
    )


def _marketing(rows):
    flags = rows[["Marital", "Education", "Occupation", "Live", "Person", "Householder", "Hometype"]].isna()
    return flags.assign(Dual=(rows.Marital == "married") & (rows.Dual == "not married"))


def _census(rows):
    flags = rows[["workclass", "occupation", "native_country"]] == " ?"
    return flags.assign(
        capital_gain=rows.capital_gain >= 99999,
        hours_per_week=rows.hours_per_week >= 99,
        sex=((rows.relationship == " Husband") & (rows.sex != " Male"))
        | ((rows.relationship == " Wife") & (rows.sex != " Female")),
    )


TASKS = (
    Task("pima", "diabetes", 10, _pima),
    Task("titanic", "survived", 10, _titanic),
    Task("housing", "SalePrice>150k", 10, _housing),
    Task("thyroid", "class", 10, _thyroid),
    Task("apps", "Rating>4.2", 3, _apps),
    Task("marketing", "Income", 3, _marketing),
    Task("census", "income", 3, _census),
)
