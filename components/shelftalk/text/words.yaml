# The words that Shelftalk knows. To add your own, write a file of the same shape and pass `--set words=FILE`.
format: 1

# The spoken singular, and how it is written after a number. The name and its plural always count.
#   kind: size (how much product there is), count, pack, or measure (anything else; the default)
#   written: any letter case, with or without dots     attached: this very case, touching the number
units:
  ounce: {kind: size, written: [oz, ozs, onz], attached: [Z, z]}
  fluid ounce: {kind: size, written: [fl oz, fl ozs, fz, fo, fl, fluid oz, fl ounce, fl ounces, oz fl]}
  pound: {kind: size, written: [lb, lbs]}
  gallon: {kind: size, written: [gal, gals]}
  quart: {kind: size, written: [qt, qts, dry quart, dry qt]}
  pint: {kind: size, written: [pt, pts, dry pint, dry pt]}
  liter: {kind: size, written: [l, lt, ltr, ltrs, litre, litres]}
  centiliter: {kind: size, written: [cl, centilitre, centilitres]}
  milliliter: {kind: size, written: [ml, mls, millilitre, millilitres]}
  gram: {kind: size, written: [g, gm, gms, gr, grm]}
  kilogram: {kind: size, written: [kg, kgs, kilo, kilos]}
  count: {kind: count, written: [ct, cts, cnt, ea, each, qty, per pack, per box, per bag, per case, per tray]}
  piece: {kind: count, written: [pc, pcs]}
  pack: {kind: pack, written: [pk, pks, pck, pak]}
  milligram: {written: [mg]}
  microgram: {written: [mcg, μg, ug]}
  international unit: {written: [iu]}
  percent: {written: ["%", pct]}
  inch: {written: [in], attached: ['"', "''"]}
  foot: {written: [ft], attached: ["'"]}
  square foot: {written: [sq ft, sq feet, square ft]}
  cubic foot: {written: [cu ft]}
  yard: {written: [yd, yds]}
  millimeter: {written: [mm, millimetre, millimetres]}
  centimeter: {written: [cm, centimetre, centimetres]}
  meter: {written: [metre, metres, mtr], attached: [m]}
  watt: {written: [w]}
  kilowatt: {written: [kw]}
  volt: {written: [v]}
  amp: {attached: [A]}
  milliamp: {attached: [mA]}
  amp hour: {written: [ah]}
  milliamp hour: {written: [mah]}
  microfarad: {written: [uf, mfd, μf]}
  hertz: {written: [hz]}
  megahertz: {written: [mhz]}
  gigahertz: {written: [ghz]}
  megabyte: {written: [mb]}
  gigabyte: {written: [gb]}
  terabyte: {written: [tb]}
  megapixel: {written: [mp]}
  horsepower: {attached: [HP, hp]}
  gauge: {written: [ga]}
  carat: {written: [ctw, cttw, ct tw]}
  degree: {written: ["°"]}
  calorie: {written: [cal, kcal]}
  minute: {written: [min, mins]}
  hour: {written: [hr, hrs]}
  month: {written: [mo, mos]}
  year: {written: [yr, yrs]}

# Units that tell one product from the next. A title must keep one of the strengths that its input gives.
strengths: [gigabyte, international unit, microgram, milligram, terabyte, watt]

# Regular expressions, in this very case, for what looks like an amount and is none.
not_amounts: ["3M", "[345]G", '\d{3,}Z', '\d+W-\d\d', '[\d.]+ [Ww](?= US| us)']

abbreviations:
  asst: assorted
  asstd: assorted
  btl: bottle
  btls: bottles
  choc: chocolate
  ctn: carton
  frzn: frozen
  grnd: ground
  lrg: large
  pk: pack
  pkg: package
  sz: size
  wmns: women's
  x-large: extra large
  x-small: extra small
  xl: extra large

containers: [bag, barrel, bottle, bowl, box, bucket, bunch, can, canister, carton, case, clamshell, container, cup,
  jar, jug, loaf, pack, package, packet, pail, pouch, punnet, sachet, set, shaker, sleeve, tin, tray, tub, tube]

# Containers that are often the product too: "tea bags", "paper cups".
container_products: [bag, bowl, bucket, case, container, cup, set, sleeve, tray, tube]

# Before a container, these say that it is sold empty, so that a size is what each one holds.
empty_container_words: [cold, disposable, foam, freezer, garbage, hot, kitchen, paper, plastic, storage, trash]

# A number before the plural of one of these, or of a container, is a count.
pieces: [bar, biscuit, bun, caplet, capsule, cookie, diaper, drop, gummy, k-cup, lozenge, pad, pod, roll,
  sandwich, sheet, slice, softgel, stick, tablet, teabag, wipe]

# Products that take no "a", beside plurals.
mass_nouns: [ale, bacon, beef, beer, blend, bread, broth, butter, candy, cereal, cheddar, cheese, chicken, chili,
  chocolate, cider, cleaner, coffee, cola, conditioner, corn, cream, creamer, deodorant, detergent, dip, dough,
  dressing, extract, fish, flour, food, fruit, garlic, gel, granola, gravy, gum, ham, honey, hummus, jam, jelly, jerky,
  juice, kale, ketchup, lemonade, lettuce, litter, lotion, mayonnaise, meat, milk, mix, mustard, oatmeal, oil, paint,
  paper, pasta, paste, pepper, pesto, popcorn, pork, powder, rice, salad, salami, salmon, salsa, salt, sauce, sausage,
  seasoning, serum, shampoo, shrimp, soap, soda, soup, spaghetti, spinach, spray, spread, sugar, sunscreen, syrup, tape,
  tea, tofu, toothpaste, tuna, turkey, vinegar, vodka, wash, water, whiskey, wine, yogurt]

# Products that have no plural, however many there are.
never_plural: [asparagus, basil, broccoli, cauliflower, celery, cilantro, corn, fennel, fish, garlic, ginger, kale,
  lettuce, okra, parsley, rhubarb, rice, salmon, shrimp, spinach, squash]

# Grams of these are a claim about the product, not its size.
nutrients: [carb, carbs, fat, fiber, fibre, net, protein, sugar, sugars, total, whole]

# Words that state no fact, so a title may add them. `ebert-pointer` can write these without finding them in its input.
function_words: [a, an, and, at, by, for, from, in, of, on, plus, size, the, to, with]

# A title must keep these. Each line is one fact and the ways to say it.
diet_words:
  organic: [organics]
  diet: []
  decaf: [decaffeinated]
  unsweetened: [unsweet]
  unsalted: []
  unscented: []
  vegan: []
  low sodium: [reduced sodium, less sodium, lower sodium, low salt, reduced salt]
  low fat: [lowfat, reduced fat]

# A title must keep "no X", "non X", "zero X", "without X" and "X free" for these.
avoided:
  alcohol: [alcoholic]
  caffeine: []
  dairy: []
  egg: [eggs]
  fat: []
  fragrance: []
  gluten: []
  grain: []
  lactose: []
  nut: [nuts]
  peanut: [peanuts]
  pulp: []
  salt: [sodium]
  soy: []
  sugar: [sugars]
  wheat: []

# `rules` drops a later part of a title that holds one of these.
marketing: [best, buy, certified, delicious, dinners, easy, excellent, exclusive, gift, gmo, great, healthy, ideal,
  includes, kosher, made, makes, may, meal, packaging, per, perfect, premium, price, protection, quality, refrigerated,
  sale, serving, servings, shelf-stable, shipping, snacks, source, support, supports, vary, vegetables]

# A title that starts with one of these does not start with its brand.
openers: [all, authentic, fresh, genuine, new, premium, the]

# In the brand, container or size column, these mean that there is none.
blanks: [generic, n/a, na, nan, none, "null", unbranded, unknown]
