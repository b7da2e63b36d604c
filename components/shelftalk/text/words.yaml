# The words that Shelftalk knows. To add your own, write a file of the same shape and pass `--set words=FILE`.
format: 1

# The spoken singular, and how it is written after a number. The name and its plural always count.
#   kind: size (how much product there is), count, pack, or measure (anything else; the default)
#   written: any letter case, with or without dots     attached: this very case, and a capital must touch the number
#   possible: letters that are now and then this unit, which a model may choose
units:
  ounce: {kind: size, written: [oz, ozs, onz], attached: [Z, z]}
  fluid ounce: {kind: size, written: [fl oz, fl ozs, fz, fo, fl, fluid oz, fl ounce, fl ounces, oz fl]}
  pound: {kind: size, written: [lb, lbs]}
  gallon: {kind: size, written: [gal, gals, gall]}
  quart: {kind: size, written: [qt, qts, dry quart, dry qt]}
  pint: {kind: size, written: [pt, pts, dry pint, dry pt]}
  liter: {kind: size, written: [l, lt, ltr, ltrs, litre, litres]}
  centiliter: {kind: size, written: [cl, centilitre, centilitres]}
  milliliter: {kind: size, written: [ml, mls, millilitre, millilitres]}
  gram: {kind: size, written: [g, gm, gms, gr, grm, grms, gramme, grammes]}
  kilogram: {kind: size, written: [kg, kgs, kilo, kilos]}
  pair: {kind: size, written: [pr, prs]}
  count: {kind: count, written: [ct, cts, cnt, ea, each, qty, per pack, per box, per bag, per case, per tray]}
  piece: {kind: count, written: [pc, pcs]}
  pack: {kind: pack, written: [pk, pks, pck, pak]}
  milligram: {written: [mg]}
  microgram: {written: [mcg, μg, ug]}
  international unit: {written: [iu]}
  percent: {written: ["%", pct]}
  inch: {written: [in], attached: ['"', "''"]}
  foot: {written: [ft], attached: ["'"]}
  square foot: {written: [sq ft, ft2, sq feet, square ft]}
  square inch: {written: [sq in, in2]}
  square meter: {written: [sq m, m2, square metre, square metres]}
  square millimeter: {written: [sq mm, mm2]}
  cubic foot: {written: [cu ft, cu feet], possible: [cf]}
  cubic inch: {written: [cu in]}
  yard: {written: [yd, yds]}
  millimeter: {written: [mm, millimetre, millimetres]}
  centimeter: {written: [cm, cms, centimetre, centimetres]}
  meter: {written: [metre, metres, mtr, mtrs], attached: [m], possible: [m]}
  kilometer: {written: [km]}
  mile per hour: {possible: [mph]}
  gallon per hour: {possible: [gph]}
  gallon per minute: {possible: [gpm]}
  gallon per flush: {possible: [gpf]}
  watt: {written: [w]}
  kilowatt: {written: [kw]}
  watt hour: {written: [wh]}
  volt: {written: [v, vac, vdc]}
  amp: {written: [ampere, amperes], attached: [A], possible: [a]}
  milliamp: {attached: [mA]}
  amp hour: {written: [ah]}
  milliamp hour: {written: [mah]}
  microfarad: {written: [uf, mfd, μf]}
  hertz: {written: [hz]}
  kilohertz: {written: [khz]}
  megahertz: {written: [mhz]}
  gigahertz: {written: [ghz]}
  megabyte: {written: [mb]}
  gigabyte: {written: [gb, gig]}
  terabyte: {written: [tb]}
  megabyte per second: {written: [mb/s]}
  gigabit per second: {written: [gb/s]}
  megapixel: {written: [mp]}
  horsepower: {written: [hp]}
  lumen: {written: [lm]}
  decibel: {written: [db]}
  newton: {possible: [n]}
  gauge: {written: [ga], possible: [g]}
  karat: {possible: [k, kt]}
  carat: {written: [ctw, cttw, ct tw]}
  degree: {written: ["°"]}
  calorie: {written: [cal, kcal]}
  minute: {written: [min, mins]}
  hour: {written: [hr, hrs], possible: [h]}
  month: {written: [mo, mos, mth, mths], possible: [m]}
  year: {written: [yr, yrs]}

# A unit of one letter may be no unit at all, and so may these: "6 in Black", "Z400 HP".
unit_lookalikes: [ah, cal, cl, db, fl, fo, ga, gr, hp, in, iu, lm, lt, ltr, vac, vdc, min, mo, mp, pr, pt, wh]

# Measures that are said as they are written, but apart from their number: "150PSI".
spoken_measures: [awg, bar, bit, btu, cfm, cup, day, dpi, fps, gbps, gsm, key, kpa, kva, led, mbps, mil,
  ohm, pin, ply, port, psi, roll, rpm, slot, tier, ton, tpi, way]

lengths: [centimeter, foot, inch, meter, millimeter, yard]

# Units that tell one product from the next. A title must keep one of the strengths that its input gives.
strengths: [gigabyte, international unit, microgram, milligram, terabyte, watt]

# Regular expressions, in this very case, for what looks like an amount and is none.
not_amounts: ["3M", "[345]G", '2\.4[Gg]', '5\.8G', '\d{3,}Z', '\d+W-?\d\d']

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
  pkg: package
  sz: size
  wmns: women's
  w/: with
  w/o: without
  l/s: long sleeve
  s/m: small to medium
  m/l: medium to large
  l/xl: large to extra large
  adj: adjustable
  alum: aluminum
  assy: assembly
  bg: bag
  blk: black
  brn: brown
  bx: box
  dbl: double
  galv: galvanized
  grn: green
  gry: gray
  hvy: heavy
  pkt: packet
  pnk: pink
  refurb: refurbished
  repl: replacement
  wht: white
  ylw: yellow
  xs: extra small
  x-large: extra large
  x-small: extra small
  xl: extra large

# Further readings of a word, which a model may choose and the fact check accepts.
other_readings:
  s: [small]
  m: [medium]
  l: [large, long, liter]
  w: [wide, with]
  h: [high]
  d: [deep]
  sm: [small]
  med: [medium]
  lg: [large]
  xxl: [extra extra large]
  cs: [case]
  pk: [pack]
  blu: [blue]
  clr: [clear]
  dk: [dark]
  lt: [light]
  gld: [gold]
  slv: [silver]
  org: [orange, organic]
  ss: [stainless steel]
  stl: [steel]
  brs: [brass]
  std: [standard]
  hd: [heavy duty]
  lh: [left hand]
  rh: [right hand]
  dia: [diameter]
  oz: [ounce]
  lb: [pound]
  men: ["men's"]
  mens: ["men's"]
  women: ["women's"]
  womens: ["women's"]
  fits: [for]
  lthr: [leather]
  slvr: [silver]
  dr: [doctor]

containers: [bag, barrel, bottle, bowl, box, bucket, bunch, can, canister, carton, case, clamshell, container, cup,
  jar, jug, loaf, pack, package, packet, pail, pouch, punnet, sachet, set, shaker, sleeve, tin, tray, tub, tube]

# Containers that are often the product too: "tea bags", "paper cups".
container_products: [bag, bowl, bucket, case, container, cup, set, sleeve, tray, tube]

# Before a container, these say that it is sold empty, so that a size is what each one holds.
empty_container_words: [cold, diaper, disposable, duffel, foam, freezer, garbage, gas, grow, hot, insulated, kitchen,
  laundry, lunch, mason, measuring, mixing, paper, plastic, sleeping, spray, steel, storage, tool, tote, trash, travel,
  water, watering]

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

# Further things that are used up. A weight or volume of these, of the mass nouns or of the pieces is the amount bought.
used_up: [acid, additive, adhesive, almond, antifreeze, apple, bait, balm, banana, bean, berry, bite, bleach, booster,
  bourbon, brandy, breast, brownie, burger, cake, carrot, cashew, caulk, cement, champagne, charcoal, chew, chip, clay,
  cleanser, coating, cocktail, cocoa, cologne, compost, compound, concealer, concentrate, concrete, coolant, cracker,
  crisp, degreaser, dessert, dinner, disinfectant, drink, dye, edp, edt, egg, enamel, epoxy, essence, feed, fertiliser,
  fertilizer, fillet, flake, fluid, foam, formula, foundation, fragrance, freshener, fry, fuel, gin, glaze, gloss, glue,
  grain, gravel, grease, grout, herb, ice, ink, kibble, lacquer, lager, lentil, lipstick, liqueur, liquid, lubricant,
  marinade, mascara, masque, mayo, meal, meatball, mist, moisturiser, moisturizer, mortar, mousse, mouthwash, muffin,
  mulch, mushroom, noodle, nugget, nut, nutrient, oat, ointment, olive, onion, parfum, patty, pea, peanut, pellet,
  perfume, pickle, pie, pizza, plaster, polish, pomade, potato, pretzel, primer, protein, pudding, puree, putty, raisin,
  remover, repellent, resin, rinse, rum, sand, sanitizer, scrub, sealant, sealer, seed, seltzer, shake, smoothie, snack,
  softener, soil, solution, solvent, spice, stain, steak, stew, supplement, suspension, sweetener, tequila, thinner,
  toilette, tomato, toner, topper, tortilla, treat, treatment, varnish, vegetable, vitamin, wafer, waffle, wax, whisky,
  wing]

# Things that are not used up. Their weight or volume is a feature: "a 6 quart slow cooker".
durables: [adapter, alarm, anchor, aquarium, armchair, backpack, ball, barbell, basin, basket, bathtub, battery, beaker,
  bearing, bed, belt, bench, bike, bin, bit, blade, blanket, blender, blind, board, boiler, bolt, bookcase, bracelet,
  bracket, brush, bucket, bulb, cabinet, cable, cage, camera, candle, cap, carafe, card, carpet, carrier, cart,
  casserole, caster, chain, chair, chandelier, charger, chest, clamp, clock, collar, compressor, cooker, cooler, cord,
  couch, cover, crate, crock, curtain, cushion, decanter, dehumidifier, desk, diffuser, dish, dispenser, doll, door,
  drawer, dresser, drill, drive, drum, dryer, duffel, dumbbell, earring, engine, extinguisher, fan, faucet, feeder,
  filter, fixture, flask, fountain, frame, freezer, fridge, fryer, funnel, generator, glass, grill, grinder, gun,
  hammer, handbag, handle, harness, hat, headphone, headset, heater, helmet, hinge, hoist, holder, hook, hose,
  humidifier, jack, jersey, kettle, kettlebell, keyboard, knife, knob, ladder, lamp, laptop, leash, lens, lift, line,
  lock, lure, machine, magnet, maker, mallet, mat, mattress, microwave, mirror, mixer, monitor, motor, mouse, mower,
  mug, nail, necklace, needle, nozzle, organizer, ottoman, oven, pan, panel, pen, pencil, pendant, phone, pillow, pipe, pitcher,
  planter, plate, pool, pot, printer, processor, projector, protector, pump, purifier, rack, racket, reel, refrigerator,
  reservoir, ring, rod, rope, router, rucksack, rug, saucepan, saw, scale, scarf, scoop, screw, screwdriver, sensor, shelf,
  sink, skillet, socket, sofa, speaker, sprayer, spreader, stand, steamer, stockpot, stool, stove, strap, suitcase,
  switch, syringe, table, tank, tarp, teapot, tent, thermometer, thermos, tile, tire, toilet, toothbrush, tote, towel,
  toy, tripod, trolley, tumbler, tv, tyre, umbrella, vac, vacuum, valve, vase, wallet, wardrobe, washer, watch, weight,
  wheel, winch, wok, wrench]

# Things that are made of pieces, so that "10 piece" is no multipack.
sets: [bikini, building, jigsaw, kit, outfit, playset, puzzle, sectional, set, suit, swimsuit]

# Beside these, a letter after a number is part of the size: "36G", "42L".
garments: [bikini, blazer, blouse, bodysuit, boot, bra, bralette, cardigan, chino, cleat, coverall, dress, glove, hoodie,
  jacket, jean, jogger, jumper, jumpsuit, legging, loafer, moccasin, overcoat, pant, parka, pullover, raincoat, romper,
  sandal, shirt, shoe, short, skirt, slipper, sneaker, sock, sportcoat, suit, sweater, sweatpant, sweatshirt, swimsuit,
  tankini, tee, tight, trainer, trouser, tuxedo, vest, waistcoat]

# Things that come as "a pair of".
pairs: [ballerina, binocular, boardshort, boot, bootie, boxer, brief, brogue, capri, chino, cleat, clog, cufflink,
  earbud, earmuff, earphone, earring, espadrille, eyeglass, flat, flip-flop, flop, footwear, gaiter, glass, glove,
  goggle, headphone, heel, hoop, insole, jane, jean, jegging, jogger, legging, loafer, mitt, mitten, moccasin, mule,
  overall, oxford, pajama, palazzo, pant, panty, plier, pump, pyjama, sandal, scissor, shear, shoe, short, skate, ski,
  slack, slide, slip-on, slipper, sneaker, sock, stocking, stud, sunglass, sweatpant, tight, tong, trainer, trouser,
  trunk, tweezer, wedge, wellington]

# For these, a sum of money is what the product holds, and no price.
money_products: [egift, gift card, gift cards, gift certificate, giftcard, prepaid, voucher]

# These tell variants apart, so `rules` keeps them even at the end of a long title.
colors: [beige, black, blue, bronze, brown, burgundy, charcoal, chrome, clear, coral, cream, dark, gold, gray, green,
  grey, ivory, khaki, light, maroon, matte, multicolor, multicolour, navy, ochre, olive, orange, pink, purple, red, rose,
  silver, tan, teal, turquoise, violet, white, yellow]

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
  refurbished: [reconditioned]
  pre owned: [preowned]
  open box: []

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
marketing: [best, buy, certified, contains, delicious, dinners, easy, excellent, exclusive, gift, gmo, great, healthy,
  ideal, includes, kosher, made, makes, may, meal, microwave, packaging, per, perfect, premium, price, protection,
  quality, ready, refrigerated, sale, serving, servings, shelf-stable, shipping, snacks, source, support, supports,
  vary, vegetables]

# `rules` drops these wherever they stand.
filler: [best seller, brand new, default title, drop shipping, fast shipping, for sale, free delivery, free ship,
  free shipping, high quality, hot sale, intl, new arrival, on sale, one size, packaging may vary, top quality, wholesale]

# A title that starts with one of these does not start with its brand.
openers: ["men's", "women's", all, authentic, autumn, best, brand, buy, casual, cheap, china, christmas, classic,
  clearance, creative, custom, cute, factory, fashion, fresh, genuine, handmade, high, hot, ladies, luxury, men, mini,
  new, official, original, outdoor, personalized, popular, portable, premium, professional, sale, sexy, special, spring,
  summer, the, top, unisex, universal, vintage, wholesale, winter, women]

# In the brand, container or size column, these mean that there is none.
blanks: [default, default title, generic, n/a, na, nan, no brand, none, not applicable, not specified, "null", one size,
  os, unbranded, unknown, unspecified]
