import pytest

from shelftalk.data.listings.product import Listings
from shelftalk.tasks.product.evidence.agreement import evidence_of
from shelftalk.tasks.product.fact_check import faults
from shelftalk.tasks.product.systems.fusion.amounts import drops_the_amount
from shelftalk.tasks.product.systems.fusion.familiarity import drops_unknown_words, familiar_words
from shelftalk.tasks.product.systems.fusion.repair import repaired
from tests.helpers import listings

TV = Listings(
    listings(
        "sony kd55xf 1.5 kg black tv 32 gb",
        "Sony KD-55 XF Black TV 32GB 4006381333931",
        "sony kd55xfbu tv 16gb silver - Gadget Store",
        "orbit rt29 red toaster",
    )
)


@pytest.mark.parametrize(
    ("title", "found"),
    [
        ("Sony KD-55XF", []),
        ("Sony KD-55XF B TV in Black with 32GB, 1.5kg", []),
        ("Sony KD-55XF Blue", ["states 'Blue', which no listing has"]),
        ("Sony KD-55XF Red", ["states 'Red', which only a stray listing has"]),
        ("Sony KD-55XF Silver", ["states 'Silver', where most listings have another"]),
        ("Sony KD-55XF 16GB", ["states '16GB', where most listings have another"]),
        ("Sony KD-55XF 2GB", ["states '2GB', which no listing has"]),
        ("Sony KD-55XF 15 kg", ["states '15 kg', which no listing has"]),
        ("Sony KD-55XF 5 kg", ["states '5 kg', which no listing has"]),
        ("Sony KD-65XF", ["states 'KD-65XF', which no listing has", "loses the model 'kd55xf'"]),
        ("Sony KD-55 TV", ["loses the model 'kd55xf'"]),
        ("KD-55XF TV", ["loses the brand 'Sony'"]),
        ("Sony KD-55XF 4006381333931", ["has the barcode '4006381333931'"]),
        ("Sony KD-55XF - Gadget Store", ["names the shop 'Gadget Store'"]),
    ],
)
def test_a_title_states_only_what_the_products_own_listings_do(lexicon, title, found):
    assert faults(title, TV, lexicon) == found


def test_another_product_fails_on_a_lone_listing(lexicon):
    found = faults("Samsung KD55 Red Toaster", Listings(listings("sony kd55 black tv")), lexicon)
    assert all(any(f"'{word}'" in fault for fault in found) for word in ("Samsung", "Red", "Toaster", "sony"))


@pytest.mark.parametrize(
    ("written", "mended"),
    [
        ("Sony KD-55XF (Black)", "Sony KD-55XF (Black)"),
        ("Sony KD-55XF White + Stand", "Sony KD-55XF"),
        ("Sony KD-55X 32GB", "Sony KD-55XF 32GB"),
        ("KD-55XF Black", "Sony KD-55XF Black"),
        ("Sony KD-55XF Smart TV", "Sony KD-55XF"),
    ],
)
def test_a_guess_is_taken_out_and_a_cut_model_number_is_completed(lexicon, written, mended):
    assert repaired(written, evidence_of(TV, lexicon), frozenset({("smart", "tv")})) == mended


@pytest.mark.parametrize(
    ("listed", "model"),
    [
        ("zenit z9 5.7 hd 2018", "z9"),
        ("zenit core z5 8600k", "8600k"),
        ("zenit c240dv 24 4k", "c240dv"),
        ("zenit 2x8gb 4k", ""),
    ],
)
def test_a_size_or_a_year_is_no_part_of_the_model_number(lexicon, listed, model):
    assert evidence_of(Listings(listings(listed)), lexicon).model.form == model


def test_a_network_may_drop_only_words_that_it_has_met(lexicon):
    familiar = familiar_words([TV])
    shoes = evidence_of(Listings(listings("sony s5 trail shoes", "sony s5 trail running shoes")), lexicon)
    assert drops_unknown_words("Sony S5", shoes, familiar)
    assert not drops_unknown_words("Sony KD-55XF", evidence_of(TV, lexicon), familiar)


@pytest.mark.parametrize(
    ("listed", "title", "drops"),
    [
        (["Acme Eggs 60 CT"], "Acme Eggs", True),
        (["Acme Eggs 60 CT"], "Acme Eggs 60ct", False),
        (["Nimbo Cola 12 oz 6 pack", "nimbo cola 6 pack 12oz"], "Nimbo Cola 12 oz", True),
        (["Nimbo Cola 12 oz", "nimbo cola", "nimbo cola can"], "Nimbo Cola", False),  # most do not state it
        (["Zenit WX500 Washer 7 kg"], "Zenit WX500", False),
        (["Zenit Lamp 40 watt"], "Zenit Lamp", False),  # no amount that is bought
    ],
)
def test_a_title_with_no_model_number_needs_its_amount(lexicon, listed, title, drops):
    assert drops_the_amount(title, evidence_of(Listings(listings(*listed)), lexicon)) == drops
