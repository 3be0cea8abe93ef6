"""The bundled tables: what each holds, whose it is, and how it is loaded.

The course's tables are CSV files, read as `read.csv` reads them. R's classics have types and
attributes that CSV cannot hold, so each is JSON: `{type: [elements], attribute: {...}, ...}`.
"""

from __future__ import annotations

from pathlib import Path
from typing import Any

from rlike.runtime import constant
from rlike.runtime.packages import OWN_PACKAGE
from rlike.values import Character, Double, Integer, List, Vector, is_frame
from rlike.values.frames import AutomaticRowNames

_FOLDER = Path(__file__).parent
_BOOK = "Shmueli, Bruce, Gedeck and Patel, Data Mining for Business Analytics"
_CENSUS = "US Bureau of the Census, Statistical Abstract of the United States (1977)"
_MCNEIL = "McNeil, Interactive Data Analysis (1977)"

COURSE = {
    "titanic": (
        "Who survived, among 1,046 Titanic passengers of known age",
        "the titanic3 list, compiled by Thomas Cason and published by Frank Harrell",
    ),
    "UniversalBank": ("Which of a bank's 5,000 customers accepted a personal loan", _BOOK),
    "ToyotaCorolla": ("The prices and features of 1,436 used cars", _BOOK),
    "Utilities": ("Eight measures of 22 US power companies", _BOOK),
    "RidingMowers": ("Income, lot size and mower ownership of 24 households", _BOOK),
    "TinyData": ("Six tasters' verdicts on cheeses, by fat and salt", _BOOK),
}

CLASSIC = {
    "airquality": (
        "Daily ozone and weather in New York, May to September 1973",
        "New York State Department of Conservation and the US National Weather Service",
    ),
    "anscombe": (
        "Four sets of points that share a regression line but not a shape",
        "Anscombe, Graphs in statistical analysis (1973)",
    ),
    "attitude": (
        "How the clerks of 30 departments rated their workplace",
        "Chatterjee and Price, Regression Analysis by Example (1977)",
    ),
    "BOD": (
        "Oxygen demand in a water sample over six days",
        "Marske (1967), by way of Bates and Watts (1988)",
    ),
    "cars": (
        "How far 50 cars of the 1920s took to stop, by speed",
        "Ezekiel, Methods of Correlation Analysis (1930)",
    ),
    "ChickWeight": (
        "The growth of 50 chicks on four diets",
        "Crowder and Hand, Analysis of Repeated Measures (1990)",
    ),
    "chickwts": ("What 71 chicks weighed after six weeks on six feeds", "Biometrika 35 (1948)"),
    "CO2": (
        "Carbon dioxide uptake in 12 grass plants, chilled or not",
        "Potvin, Lechowicz and Tardif (1990)",
    ),
    "esoph": (
        "Cases of oesophageal cancer and controls, by age, alcohol and tobacco",
        "Breslow and Day, Statistical Methods in Cancer Research (1980)",
    ),
    "faithful": (
        "The lengths of 272 eruptions of Old Faithful, and the waits between them",
        "Härdle, Smoothing Techniques (1991), and Azzalini and Bowman (1990)",
    ),
    "HairEyeColor": (
        "592 students counted by hair, eyes and sex",
        "Snee (1974), with the split by sex from Friendly (1992)",
    ),
    "infert": ("A matched study of infertility in 248 women", "Trichopoulos and others (1976)"),
    "InsectSprays": ("Insects counted on plots treated with six sprays", "Beall (1942)"),
    "iris": (
        "Sepal and petal sizes of 150 irises of three species",
        "collected by Edgar Anderson (1935) and published by R. A. Fisher (1936)",
    ),
    "islands": ("The areas of the 48 largest land masses", "the World Almanac (1975)"),
    "LifeCycleSavings": (
        "Savings, age and income in 50 countries in the 1960s",
        "Belsley, Kuh and Welsch, Regression Diagnostics (1980)",
    ),
    "longley": ("Seven collinear series on the US economy, 1947 to 1962", "Longley (1967)"),
    "morley": (
        "Michelson's 100 measurements of the speed of light, 1879",
        "Michelson (1882), by way of Stigler (1977)",
    ),
    "mtcars": (
        "Fuel economy and design of 32 cars of 1973 and 1974",
        "Motor Trend magazine (1974), by way of Henderson and Velleman (1981)",
    ),
    "npk": (
        "Pea yields on 24 plots under three fertilisers",
        "Yates (1935), by way of Venables and Ripley (2002)",
    ),
    "Orange": (
        "The growth of five orange trees",
        "Draper and Smith, Applied Regression Analysis (1998)",
    ),
    "OrchardSprays": (
        "How well eight sprays repelled bees, in a Latin square",
        "Finney, Probit Analysis (1947)",
    ),
    "PlantGrowth": (
        "Dried weights of 30 plants under a control and two treatments",
        "Dobson, An Introduction to Statistical Modelling (1983)",
    ),
    "precip": (
        "Inches of rain and snow a year in 70 US cities",
        "US Bureau of the Census, Statistical Abstract of the United States (1975)",
    ),
    "pressure": (
        "Mercury's vapour pressure at 19 temperatures",
        "Weast, Handbook of Chemistry and Physics (1973)",
    ),
    "quakes": (
        "The place, depth and size of 1,000 earthquakes near Fiji",
        "John Woodhouse, Harvard University's PRIM-H project",
    ),
    "rivers": ("How many miles long 141 North American rivers are", "the World Almanac (1975)"),
    "sleep": (
        "Extra hours that ten patients slept on each of two drugs",
        "Cushny and Peebles (1905), by way of Student (1908)",
    ),
    "stackloss": (
        "21 days of a plant that oxidises ammonia",
        "Brownlee, Statistical Theory and Methodology (1960)",
    ),
    "state.abb": ("The two-letter codes of the 50 US states", _CENSUS),
    "state.area": ("The area of each US state", _CENSUS),
    "state.division": ("The census division of each US state", _CENSUS),
    "state.name": ("The names of the 50 US states", _CENSUS),
    "state.region": ("The region of each US state", _CENSUS),
    "state.x77": ("Eight figures on each US state in the 1970s", _CENSUS),
    "swiss": (
        "Fertility and living conditions in 47 Swiss provinces, about 1888",
        "Francine van de Walle, by way of Mosteller and Tukey (1977)",
    ),
    "Titanic": (
        "The 2,201 people on the Titanic, counted by class, sex, age and survival",
        "the British Board of Trade's inquiry, by way of Dawson (1995)",
    ),
    "ToothGrowth": (
        "Tooth cell length in 60 guinea pigs, by dose and form of vitamin C",
        "Crampton (1947), by way of Bliss (1952)",
    ),
    "trees": (
        "Girth, height and timber volume of 31 black cherry trees",
        "Ryan, Joiner and Ryan, The Minitab Student Handbook (1976)",
    ),
    "UCBAdmissions": (
        "Berkeley's graduate applicants of 1973, counted by outcome, sex and department",
        "Bickel, Hammel and O'Connell (1975)",
    ),
    "USArrests": (
        "Arrests for violent crime per 100,000 people in each US state, 1973",
        f"the World Almanac (1975), by way of {_MCNEIL}",
    ),
    "USJudgeRatings": ("Lawyers' ratings of 43 judges", "the New Haven Register (1977)"),
    "USPersonalExpenditure": (
        "US personal spending in five categories, 1940 to 1960",
        "the World Almanac (1962)",
    ),
    "VADeaths": (
        "Death rates in Virginia in 1940, by age, sex and place",
        "Molyneaux, Gilliam and Florant (1947)",
    ),
    "warpbreaks": (
        "Breaks in the yarn on 54 looms, by wool and tension",
        "Tippett, Technological Applications of Statistics (1950)",
    ),
    "women": (
        "Average weight by height of US women in their thirties",
        f"the World Almanac (1975), by way of {_MCNEIL}",
    ),
}


def course_file(name: str) -> Path:
    return _FOLDER / "course" / f"{name}.csv"


def load_table(name: str) -> Vector:
    if name in COURSE:
        from rlike.library.files.decoding import read_text
        from rlike.library.files.tables.columns import clean_table

        return clean_table(read_text(course_file(name)).encode())
    import json

    return _revive(json.loads((_FOLDER / "classic" / f"{name}.json").read_bytes()))


def _revive(stored: dict[str, Any]) -> Vector:
    (type_name, elements), *attributes = stored.items()
    kind = next(kind for kind in (Integer, Double, Character, List) if kind.type_name == type_name)
    value = kind.of(map(_revive, elements) if kind is List else elements)
    value = value.with_attrs({name: _revive(item) for name, item in attributes})
    if is_frame(value) and "row.names" not in value.attrs:
        return value.with_attr("row.names", AutomaticRowNames(len(value.item(0))))
    return value


def _declare(name: str, package: str, summary: str, source: str) -> None:
    @constant(name, package=package, doc=f"{summary}.\n\nSource: {source}.")
    def table() -> Vector:
        return load_table(name)


for _package, _tables in ((OWN_PACKAGE, COURSE), ("datasets", CLASSIC)):
    for _name, _about in _tables.items():
        _declare(_name, _package, *_about)
