"""A proof or shortcut is given only to the families of rules that have the traits it needs."""

import pytest

import hashlife
from hashlife import Engine, Rule, RuleError, Run
from hashlife.prediction.similarity.proof import Scale, prove
from hashlife.rule import PLAIN, Trait, rule_of
from hashlife.rule.families import Family
from hashlife.support.budget import Budget
from hashlife.support.scheduler import finished
from oracles import naive


def life_in(family):
    """Life, as if it were the first rule of another family. So every proof would in fact hold."""
    return rule_of(Rule().meaning._replace(name=f"Novel{family.traits.value}", family=family))


def loaded(name, rule):
    return Engine().load(name).replace(rule=rule)


def all_but(trait):
    return life_in(Family(PLAIN & ~trait))


@pytest.mark.parametrize(
    ("rule", "lacking"),
    [
        ("Life", Trait(0)),
        ("B2/S34H", Trait(0)),
        ("B0123478/S01234678", Trait(0)),
        ("B03/S23", Trait.STILL_BACKGROUND),
        ("Life:T0,20", Trait.SAME_EVERYWHERE),
        ("345/2/4", Trait.TWO_STATES),
        ("LifeHistory", Trait.TWO_STATES),
        ("WireWorld:P9,9", Trait.TWO_STATES | Trait.SAME_EVERYWHERE),
    ],
)
def test_the_traits_of_each_family(rule, lacking):
    assert [trait for trait in Trait if not Rule(rule).has(trait)] == list(lacking)


@pytest.mark.parametrize("name", ["block", "glider", "r-pentomino", "gosper-gun"])
def test_a_new_family_is_run_exactly_and_given_no_proof(name):
    pattern = loaded(name, life_in(Family()))
    assert set(pattern[100]) == naive(set(pattern), 100)
    assert set(pattern[5000]) == set(hashlife.load(name)[5000])
    assert pattern.identify(to=3000).certainty != "proved"
    assert pattern.growth(to=3000).certainty != "proved"
    assert pattern.apgcode is None


def test_a_new_family_has_no_claim_believed():
    glider = loaded("glider", life_in(Family()))
    with pytest.warns(hashlife.HashlifeWarning, match="not a period"):
        Run(glider, period=4).advance_to(100)


@pytest.mark.parametrize("method", ["objects", "components", "census", "statistics"])
def test_a_new_family_is_refused_what_it_lacks_the_traits_for(method):
    with pytest.raises(RuleError, match="only a pattern in a rule like Life"):
        getattr(loaded("block", life_in(Family())), method)()


@pytest.mark.parametrize("trait", Trait)
def test_the_proof_of_ash_needs_every_trait_but_two_states(trait):
    kind = loaded("r-pentomino", all_but(trait)).identify(to=3000).kind
    assert kind == ("stabilises" if trait is Trait.TWO_STATES else "unknown")


@pytest.mark.parametrize("trait", Trait)
def test_the_proof_of_growth_needs_every_trait_but_two_states(trait):
    is_proved = loaded("gosper-gun", all_but(trait)).growth(to=10**6).certainty == "proved"
    assert is_proved == (trait is Trait.TWO_STATES)


@pytest.mark.parametrize("trait", Trait)
def test_the_proof_of_self_similarity_needs_every_trait_but_two_states(trait):
    tallies = finished(prove(loaded("gosper-gun", all_but(trait)), Scale(2, 240), Budget()))
    assert (tallies is not None) == (trait is Trait.TWO_STATES)


def test_a_ship_is_proved_only_where_one_place_is_like_another():
    rule = all_but(Trait.SAME_EVERYWHERE)
    assert loaded("blinker", rule).identify(to=3000).kind == "oscillator"
    assert loaded("glider", rule).identify(to=3000).kind == "unknown"
