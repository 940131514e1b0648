"""Conventional map colours for rock types and ages that are named in English, Spanish, Portuguese or Chinese."""

import re
import unicodedata
from typing import NamedTuple

_VOLCANIC_COLOUR = "#d9b8a0"

# Each table maps a colour to its keywords, which are separated by spaces and have no accents.
# Crystalline rocks and unconsolidated deposits are coloured by lithology, whatever their age.
_CRYSTALLINE_KEYWORDS = {
    "#f7f0a8": "alluvium alluvial aluvion aluvial aluviao colluvium coluvion gravel grava 冲积 洪积 坡积",
    "#ecdf9c": "sand arena areia dune loess silt clay till moraine regolith soil 黄土 冰碛 黏土",
    "#d9a066": "laterite laterita ferricrete 红土",
    "#ee7f8c": "granite granitic granitico granitoid granito pegmatite pegmatita aplite 花岗岩 伟晶岩",
    "#f7b0c8": "granodiorite granodiorita tonalite tonalita trondhjemite 花岗闪长岩 英云闪长岩",
    "#e08ab4": "monzonite monzonita syenite sienita porphyry porfido 二长岩 正长岩 斑岩",
    "#c9709a": "diorite diorita 闪长岩",
    "#f3a469": "rhyolite riolita dacite dacita trachyte ignimbrite felsic 流纹岩 英安岩 粗面岩",
    "#a9c47f": "andesite andesita intermediate 安山岩",
    "#74b584": "basalt basaltic basalto mafic greenstone amphibolite anfibolita 玄武岩 角闪岩",
    "#4f9a94": "gabbro gabbroic gabro norite dolerite dolerita diabase diabasa 辉长岩 辉绿岩",
    "#9f7fc0": "ultramafic peridotite peridotita dunite pyroxenite serpentinite serpentinita komatiite 橄榄岩 蛇纹岩",
    "#e3bfa3": "gneiss gneis gnaisse migmatite migmatita granulite 片麻岩 混合岩 麻粒岩",
    "#a9bfae": "schist esquisto xisto phyllite filita slate pizarra 片岩 千枚岩 板岩",
    "#a585ad": "hornfels corneana skarn 角岩 矽卡岩",
    "#f2dc6b": "quartzite cuarcita quartzito 石英岩",
    "#8fd0d6": "marble marmol marmore 大理岩",
}
_SEDIMENTARY_KEYWORDS = {
    "#e8c47c": "sandstone arenite arkose arenisca arenito greywacke graywacke 砂岩",
    "#d39457": "conglomerate conglomerado breccia brecha 砾岩",
    "#b0b8c2": "shale mudstone siltstone claystone argillite lutita limolita folhelho 页岩 泥岩 粉砂岩",
    "#86bfe6": "limestone carbonate chalk marl caliza calcario marga 灰岩",
    "#8fa0dc": "dolomite dolostone dolomia dolomito 白云岩",
    "#b8665c": "ironstone iron-formation itabirite 铁建造",
    "#5c5c5c": "coal lignite carbon 煤",
    _VOLCANIC_COLOUR: "tuff toba volcanic 凝灰岩 火山岩",
}
_ROCK_KEYWORDS = _CRYSTALLINE_KEYWORDS | _SEDIMENTARY_KEYWORDS
# The hues of the International Chronostratigraphic Chart, softened for print.
_AGE_KEYWORDS = {
    "#f7f0a8": "quaternary holocene pleistocene cuaternario quaternario holoceno pleistoceno 第四 全新 更新",
    "#f7dc52": "neogene pliocene miocene neogeno plioceno mioceno 新近 上新 中新",
    "#f5a868": "paleogene palaeogene oligocene eocene paleocene tertiary paleogeno oligoceno eoceno 古近 渐新 始新",
    "#9ccb6b": "cretaceous cretacico cretaceo 白垩",
    "#62b8d1": "jurassic jurasico jurassico 侏罗",
    "#a673b3": "triassic triasico triassico 三叠",
    "#e87a62": "permian permico permiano 二叠",
    "#7fb0a6": "carboniferous pennsylvanian mississippian carbonifero 石炭",
    "#cb9650": "devonian devonico devoniano 泥盆",
    "#b3dfb8": "silurian silurico siluriano 志留",
    "#3fa085": "ordovician ordovicico ordoviciano 奥陶",
    "#8fa868": "cambrian cambrico cambriano 寒武",
    "#ee8a8f": "proterozoic precambrian proterozoico precambrico 元古 前寒武",
    "#dd6fa5": "archean archaean arcaico arqueano 太古",
}
# The map symbol of each row above. Those of the Paleogene and the Proterozoic are the Tertiary's and the Precambrian's,
# because their rows include these names.
_AGE_SYMBOLS = ("Q", "N", "T", "K", "J", "Tr", "P", "C", "D", "S", "O", "Cm", "pC", "A")

_PREFIX_PATTERN = r"(?:meta|ortho|orto|para|leuco|micro|monzo|syeno|neo|meso|pala?eo)?"
_LIST_SEPARATOR_PATTERN = r"[,;(，、夹]| (?:and|with|y|con) "
_COMBINING_ACCENT_PATTERN = "[\u0300-\u036f]"


class _KeywordMatch(NamedTuple):
    """Matches compare by their end position, and then by their length."""

    end: int
    keyword_length: int
    colour: str


def find_conventional_colour(name: str, title: str = "", age: str = "") -> str | None:
    """Return the conventional colour of a unit with this `name`, `title` and `age`, or None if it has none.

    Sedimentary rocks are coloured by age if it is known.
    """
    description = f"{title}; {name}"
    age_colour = _match_colour(age, _AGE_KEYWORDS) or _match_colour(description, _AGE_KEYWORDS)
    rock_colour = _match_main_rock_colour(description)
    if rock_colour in _CRYSTALLINE_KEYWORDS:
        return rock_colour
    return age_colour or rock_colour


def find_age_symbol(age: str) -> str:
    """Return the map symbol of the period that `age` names, such as "K" for Cretaceous, or "" if it names none."""
    symbols_by_colour: dict[str | None, str] = dict(zip(_AGE_KEYWORDS, _AGE_SYMBOLS, strict=True))
    return symbols_by_colour.get(_match_colour(age, _AGE_KEYWORDS), "")


def _match_main_rock_colour(description: str) -> str | None:
    """Return the colour of the first rock that `description` lists, which is the main one."""
    for list_item in re.split(_LIST_SEPARATOR_PATTERN, description):
        if colour := _match_colour(list_item, _ROCK_KEYWORDS):
            return colour
    return None


def _match_colour(text: str, keywords_by_colour: dict[str, str]) -> str | None:
    """Return the colour of the last and longest keyword in `text`, which is the noun: a granite gneiss is a gneiss."""
    normalised_text = re.sub(_COMBINING_ACCENT_PATTERN, "", unicodedata.normalize("NFD", text.casefold()))
    matches = [
        _KeywordMatch(match.end(), len(keyword), colour)
        for colour, keywords in keywords_by_colour.items()
        for keyword in keywords.split()
        if keyword.partition("-")[0] in normalised_text  # Much faster than the regular expression.
        for match in re.finditer(_build_keyword_pattern(keyword), normalised_text)
    ]
    if not matches:
        return None
    # "Tuff" and "volcanic" are less specific than any other keyword beside them, as in "mafic tuff".
    specific_matches = [match for match in matches if match.colour != _VOLCANIC_COLOUR]
    return max(specific_matches or matches).colour


def _build_keyword_pattern(keyword: str) -> str:
    """Return a pattern for `keyword` as a whole word, with an optional prefix and plural. Chinese matches anywhere."""
    if not keyword.isascii():
        return keyword
    return rf"(?<![a-z]){_PREFIX_PATTERN}{keyword.replace('-', '.')}s?(?![a-z])"
