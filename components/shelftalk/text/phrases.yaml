# What Shelftalk knows about phrases, so that it can shorten a title without cutting one in half.

# Nouns that name a product, beside those of words.yaml and terms.yaml. Their plurals count too.
nouns: [ac, adaptor, album, antenna, applesauce, applicator, apron, armoire, assembly, attachment, avocado, awning,
  backdrop, backsplash, bag, bagel, baguette, balaclava, balloon, baluster, band, bandage, bandana, bangle, banner,
  barrel, barstool, base, bassinet, bat, bathrobe, bead, beanie, bedsheet, bedspread, bell, beverage, bib, bicycle,
  bidet, binder, block, blower, blueberry, blush, bookshelf, bottle, bouquet, bow, bowl, box, brace, brake, breaker,
  brick, briefcase, bronzer, brooch, broom, buckle, buffer, bumper, bundle, burner, burrito, bushing, button, cabernet,
  caddy, calculator, calendar, caliper, cam, can, canister, canopy, capacitor, cape, cardstock, catcher, chainsaw,
  chalk, chardonnay, charm, cherry, chiller, chime, chisel, chopper, chowder, chutney, clip, clipper, closet, cloth,
  clutch, coaster, coat, cod, cognac, coil, coleslaw, comb, combo, comforter, compass, conduit, connector, container,
  converter, cooktop, corkscrew, corset, costume, cot, countertop, coupler, coupling, cradle, crayon, creme, crib,
  croissant, crouton, cube, cuff, cultivator, cup, cupboard, cupcake, curler, curry, cutlery, cutter, cylinder, daybed,
  deadbolt, decal, decoration, detangler, detector, dimmer, disc, disk, divider, dock, donut, doorbell, doormat,
  downlight, drain, drape, driver, duct, duffle, dumpling, dupatta, duster, duvet, easel, edger, elbow, emulsion,
  enchilada, enclosure, enhancer, envelope, eraser, espresso, exfoliant, extender, extension, extractor, eyeliner,
  eyeshadow, eyewear, fabric, fastener, fence, figure, figurine, filament, file, film, fireplace, fitting, flag, flange,
  flashlight, fleece, flooring, floss, flute, folder, footrest, footstool, fork, frosting, furnace, fuse, futon, gasket,
  gate, gazebo, gelato, gimbal, girdle, globe, gown, grape, grater, griddle, grip, guacamole, guard, hammock, hamper,
  handwash, hanger, headband, headboard, headlamp, headlight, heatsink, highlighter, hood, horn, hub, humidor, infuser,
  inhaler, injection, insert, insulation, inverter, ipa, iron, jar, jug, juicer, kefir, keychain, keypad, kimono,
  kombucha, kurta, kurti, label, ladle, lantern, lanyard, lasagna, latch, lathe, latte, lead, leotard, lever, lid,
  light, lighter, liner, lingerie, locker, lollipop, lounger, loveseat, luggage, lunchmeat, macaroni, magnifier,
  mailbox, mailer, malbec, mango, mantel, margarita, marker, marmalade, marshmallow, mask, massager, medicine, merlot,
  meter, mic, module, molding, monopod, mop, moscato, moulding, mount, multivitamin, napkin, net, nightgown, nightlight,
  nightstand, nipple, novel, opener, ornament, outlet, pacifier, packet, paddle, padlock, painting, palette, pancake,
  pantyhose, paracord, pastry, patch, peach, pear, pecan, pedal, peeler, penne, petticoat, piano, pin, pineapple,
  pistachio, placemat, plank, plant, plinth, plug, plunger, pole, polo, poncho, poster, pouch, prosecco, protractor,
  pull, puller, purse, quiche, quilt, quinoa, racquet, radiator, rail, rake, ramen, ramp, raspberry, ravioli, razor,
  reader, recliner, recorder, reducer, regulator, relay, relish, remote, respirator, ribbon, riesling, risotto, rivet,
  robe, roller, ruler, runner, sack, saddle, sander, sangria, saree, saucer, sauerkraut, sconce, scooter, scraper,
  screen, scrubber, seal, seat, shade, shaker, shapewear, sharpener, shaver, shawl, shed, shield, shingle, shiraz,
  shovel, showerhead, shredder, shutter, sideboard, siding, sign, skateboard, skylight, slab, sleeve, slicer, sling,
  slipcover, spacer, spanner, spatula, spinner, splitter, sponge, spoon, spout, sprinkler, squeegee, staple, stapler,
  statue, stethoscope, sticker, stopper, stout, straightener, strainer, straw, strawberry, string, strip, stylus,
  subwoofer, sunshade, surfboard, swab, swimwear, swing, system, t-shirt, tablecloth, tag, tampon, tap, tapestry,
  telescope, tester, thermostat, thong, thread, tie, timer, tissue, tonic, tool, toolbox, top, topping, torch,
  tortellini, tracker, tracksuit, trampoline, transformer, transmitter, trap, tray, tread, treadmill, tree, trellis,
  trim, trimmer, trowel, truck, truffle, truss, tshirt, tub, tube, tubing, tunic, turntable, twine, ukulele,
  underlayment, underwear, unit, vanity, vent, videocard, vinaigrette, violin, visor, wallpaper, walnut, wand, warmer,
  welder, wetsuit, wheelbarrow, whisk, whistle, wig, window, wiper, wire, workbench, wrap, wreath, wristband, yarn,
  yoghurt, zinfandel, zipper]

# These name the product even at the end of a phrase that starts with "with".
closing_nouns: [baby food, cat food, cat treats, dog food, dog treats, kitten food, puppy food]

# These are made to fit another product, so the phrase that says which one always stays.
accessories: [adapter, adaptor, armband, assembly, attachment, band, battery, belt, blade, bracket, bumper, cable, cap,
  cartridge, case, charger, controller, cord, cover, dock, element, film, filter, gasket, glass, grip, head, holder,
  hood, hose, ink, insert, kit, lens, lid, liner, module, motor, mount, nozzle, pad, part, plate, pod, protector, pump,
  refill, remote, screen, shell, skin, sleeve, stand, strap, stylus, toner, tray, valve]

# Product lines that count as a model, as an accessory often names them with no "for".
devices: [airpods, galaxy, gopro, imac, ipad, iphone, ipod, kindle, macbook, nexus, pixel, playstation, redmi, thinkpad,
  xbox, xperia]

# Without one of these, the title names another thing: a toy gun is no gun. They always stay.
qualifiers: [alternative, artificial, body, compatible, decoy, dummy, empty, fake, faux, imitation, included, meatless,
  miniature, mock, only, plant-based, pretend, refill, refills, renewed, rental, replacement, replica, sample,
  simulated, spare, substitute, swatch, toy, used, zero]

# These say nothing about which product it is, and go first. So does `filler` in words.yaml.
sales_talk: [adorable, advanced, affordable, all natural, all-new, amazing, artificially flavored, attractive,
  authentic, awesome, beautiful, best, best selling, bestselling, brand-new, breathable, buy online, charming, cheap,
  chic, clinically proven, color may vary, colors may vary, comfortable, comfy, convenient, cool, creative, cute,
  delicate, delicious, deluxe, dermatologist tested, dermatologist-tested, durable, easy, easy to carry, easy to clean,
  easy to install, easy to use, eco friendly, eco-friendly, effective, elegant, excellent, exclusive, export, exquisite,
  fabulous, fancy, fantastic, fashion, fashionable, favorite, finest, free gift, free gifts, genuine, good quality,
  gorgeous, gourmet, great, handy, healthy, high-quality, hot selling, ideal, incredible, innovative, irresistible,
  latest, lovely, luxurious, luxury, may vary, multi-purpose, multifunction, multifunctional, multipurpose,
  naturally flavored, new, new design, new stock, new style, newest, nice, non gmo, non-gmo, nutritious, official,
  perfect, popular, powerful, practical, premium, pretty, professional, quality, refreshing, reliable, sale, sexy,
  shelf stable, shelf-stable, stunning, sturdy, stylish, super, superb, superior, tasty, top rated, trendy, unique,
  upgraded, useful, versatile, wholesome, wonderful, yummy]

# Many products of a kind are described by these, so they go before other words.
descriptions: [adjustable, all purpose, alloy, anti-slip, automatic, autumn, basic, casual, certified, classic, compact,
  custom, daily, decorative, design, digital, dimmable, disposable, durable, easy open, elastic, energy efficient,
  energy saving, energy-saving, ergonomic, essential, everyday, family size, fast, fitness, flavor, flavored, flavour,
  flavoured, flexible, foldable, formula, fresh, fully cooked, gentle, handmade, heavy duty, heavy-duty,
  high performance, home, household, individually wrapped, indoor, kosher, light weight, lightweight, long lasting,
  long-lasting, metal, modern, multi, natural, naturally, nourishing, office, outdoor, party size, pattern, plain,
  plastic, polyester, portable, print, printed, protective, pure, quick, quick dry, quick drying, ready to eat,
  ready to heat, ready to serve, ready to use, real, recipe, refrigerated, regular, regular fit, removable, resealable,
  retro, reusable, scent, seamless, series, share size, sharing size, shockproof, simple, single serve, slim, smart,
  smooth, soft, solid, special, sport, sports, standard, stitched, stretch, stretchable, strong, style, summer,
  textured, thick, traditional, travel, ultralight, unisex, universal, use, value pack, value size, vintage, washable,
  water resistant, waterproof, windproof, winter, woven]

# Like colors, these tell a product from others of its line, so they go after other words.
varieties: [acrylic, aloe vera, birch, boneless, brass, camo, camouflage, canvas, cashmere, cast iron, checked, corded,
  cordless, creamy, crunchy, dark roast, denim, dry, electric, extra strength, fleece, floral, front, frozen,
  gold plated, golden, instant, light roast, lilac, magenta, mahogany, marble, maximum strength, medium roast, mild,
  multicolored, nylon, original, peanut butter, pine, plaid, polarized, rear, satin, sea salt, sensitive, silicone,
  silk, skinny fit, slim fit, sparkling, spicy, stainless steel, sterling silver, striped, suede, tea tree, teak,
  transparent, velvet, wet, wired, wooden]

# Flavors and scents, which are varieties too. Several in a row are one.
flavors: [almond, aloe, apple, apricot, argan, bacon, banana, barbecue, bbq, beef, berry, blackberry, blueberry,
  buffalo, caramel, cheddar, cherry, chicken, chipotle, chocolate, cinnamon, citrus, cocoa, coconut, cranberry, duck,
  eucalyptus, fudge, garlic, ginger, grape, grapefruit, hazelnut, honey, jalapeno, jasmine, kiwi, lamb, lavender, lemon,
  lime, mango, maple, melon, mint, mocha, olive, onion, orange, peach, pecan, peppermint, pepperoni, pineapple,
  pomegranate, pork, pumpkin, ranch, raspberry, rosemary, salmon, sandalwood, spearmint, strawberry, teriyaki, toffee,
  tuna, turkey, vanilla, watermelon]

# Whom a product is for.
audiences: [adult, adult's, adults, babies, baby, boy, boy's, boys, boys', cat, cats, child, children, children's, dog,
  dogs, gents, girl, girl's, girls, girls', infant, infants, infants', junior, kid, kid's, kids, kids', kitten, kittens,
  ladies, ladies', lady, man, men, men's, mens, newborn, puppies, puppy, senior, seniors, teen, teens, toddler,
  toddlers, woman, women, women's, womens, youth]

# A product for one of these is not for the shopper, so the first that a title names always stays.
dependents: [babies, baby, bird, birds, cat, cats, dog, dogs, horse, horses, infant, infants, infants', kitten, kittens,
  pet, pets, puppies, puppy]

# Sizes that are no numbers.
sizes: [2xl, 3xl, 4xl, 5xl, 6xl, jumbo, king, large, medium, petite, queen, small, tall, twin, xl, xs, xxl, xxs, xxxl]

# These belong to the color that follows them.
shades: [antique, aqua, army, baby, bright, brushed, cobalt, cool, deep, dusty, emerald, forest, gloss, glossy, heather,
  hot, jet, lime, metallic, midnight, mint, mustard, neon, "off", oil-rubbed, pale, pastel, polished, royal, rubbed,
  sage, satin, sea, sky, slate, soft, space, warm, wine]

# These mean nothing, or something else, without the next word.
prefixes: [all, almost, anti, artificial, artificially, bi, contains, double, dual, e, ex, extra, fake, faux, freshly,
  full, fully, half, heavy, hi, high, highly, imitation, less, lightly, long, low, lower, max, maximum, micro, mid, min,
  minus, mock, multi, near, "no", non, not, "off", one, over, partly, pre, pu, re, reduced, self, semi, short,
  simulated, single, slightly, sub, the, tri, triple, two, ultra, un, under, up, very, wild, zero]

# These mean nothing, or something else, without the word before.
suffixes: [absorbing, accents, activated, added, aged, alternative, approved, baked, based, bezel, blocking, brewed,
  canceling, cancelling, caught, certified, coated, color, colored, colour, coloured, compatible, control, cooked,
  covered, crust, cured, cut, dial, dipped, down, dried, drying, duty, edition, effect, enabled, equivalent, fed,
  filled, finish, fit, flavor, flavored, flavors, flavour, flavoured, framed, free, friendly, gen, generation, glazed,
  grade, grown, handed, included, infused, inspired, isolating, lasting, length, like, lined, lining, loading, look,
  made, mounted, neck, neckline, "off", only, operated, out, pattern, piece, plated, powered, pressed, print, proof,
  protected, protection, raised, rated, recipe, reducing, relief, repellent, resistant, rise, roast, roasted, safe,
  scent, scented, series, shape, shaped, size, sized, sleeve, sleeved, sleeves, smoked, sole, stitching, strength,
  style, substitute, tested, themed, toe, tone, toned, tossed, treated, type, up, version, waist, waisted, wash]

# These belong to the number or the size that follows them.
labels: [age, ages, cat, class, eu, f, gen, grade, iso, level, mark, mk, model, "no", number, omega, phase, pn, series,
  size, spf, stage, step, type, uk, us, usb, version, vitamin, volume]

# A number before one of these, or before a plural, counts a feature and is no model's number.
counted: [axis, blade, burner, button, cell, channel, cheese, color, colour, compartment, cone, core, dollar, door,
  drawer, fold, grain, grit, handle, head, hole, key, layer, light, line, mode, outlet, page, panel, person, piece,
  player, pocket, point, pole, position, prong, ring, row, seat, seater, section, shelf, sided, speed, spray, stage,
  star, step, strand, string, thread, tooth, tray, wheel, wire, zone]

# These say what the measure before them is of.
measured: [battery, bore, cable, cache, cap, capacity, chain, cord, d, deep, depth, dia, diameter, display, drop,
  graphics, h, hdd, height, high, hose, id, l, length, load, long, memory, od, ram, range, rom, screen, ssd, storage,
  tall, tank, test, thick, thickness, w, warranty, wide, width, zoom]

# These look like a model's code, and are a feature.
specs: [1080p, 10k, 14k, 18k, 2.4g, 24k, 2k, 3d, 3g, 4g, 4k, 5g, 720p, 8k, 9h, h2o, mp3, mp4, pm2.5, uv400]

# These belong to the model before them: a "12 pro" is no "12".
model_endings: [air, edge, fe, gt, i, ii, iii, iv, lite, mark, max, mini, neo, plus, prime, pro, s, se, slim, sport, ti,
  ultra, v, vi, x, xl, xr, xs, xt]

# These end a brand of several words.
brand_endings: [bakery, bay, botanicals, brands, bros, brothers, cellars, co, collection, company, cosmetics, creamery,
  creek, design, designs, electric, essentials, estate, farm, farms, foods, hardware, hill, hills, home, house, inc,
  industries, kitchen, labs, living, london, ltd, market, mill, mills, naturals, nutrition, organics, paris, products,
  ranch, springs, supply, tools, valley, vineyards, works, york]

# In a list before "free", each of these is what the product lacks. So are the `avoided` of words.yaml.
unwanted: [aluminum, ammonia, bpa, chlorine, cholesterol, cruelty, dye, fluoride, gmo, hormone, latex, lead, nickel,
  nitrate, oil, paraben, parabens, perfume, phthalate, phthalates, preservative, pvc, silicone, silicones, sls, soap,
  sulfate, sulfates, sulphate, talc]

# Before a preposition, these belong to its phrase: "made with", "safe for".
lead_ins: [best, compatible, designed, enriched, fit, formulated, fortified, good, great, ideal, infused, made, packed,
  perfect, ready, replacement, safe, sized, specifically, suitable, sweetened, topped, up, use]

# Like a preposition, these open a phrase about the product.
claims: [contains, helps, prevents, promotes, protects, provides, reduces, relieves, supports]

# After "to", these say what a product does.
verbs: [add, boost, calm, cleanse, control, detangle, enhance, fight, help, hydrate, improve, keep, maintain, make,
  moisturize, nourish, prevent, promote, protect, reduce, relieve, remove, repair, restore, smooth, soften, soothe,
  stop, strengthen, support, treat]

# Words that stay or go together, as a part of them means something else.
compounds: [acid wash, add on, air conditioner, air fryer, air purifier, all in one, almond butter, almond milk,
  apple butter, apple cider, argan oil, au gratin, back to school, baking powder, baking soda, bell pepper, black bean,
  black beans, black cherry, black pepper, black tea, blood orange, bloody mary, blu ray, blue cheese, blue raspberry,
  body butter, body wash, bone in, brown rice, brown sugar, built in, butter pecan, cabernet sauvignon, cage free,
  candy corn, carbon fiber, carry on, cashew butter, castor oil, cat litter, ceiling fan, chocolate chip,
  chocolate chips, chow mein, christmas tree, cider vinegar, clip in, clip on, club soda, cocoa butter, coconut milk,
  coconut oil, cold brew, cookie butter, cookie dough, corn dog, corn dogs, cottage cheese, cotton candy, cream cheese,
  cream soda, crop top, dark chocolate, dash cam, day time, day to day, de cecco, dill pickle, do it yourself,
  dragon fruit, drop in, dry erase, dulce de leche, earl grey, eau de cologne, eau de parfum, eau de toilette, egg roll,
  egg rolls, english breakfast, essential oil, extra virgin, face wash, felt tip, fish oil, flash drive, flip flop,
  flip flops, free range, french fries, french roast, french toast, french vanilla, fruit punch, garage door, gift card,
  ginger ale, ginger beer, goat milk, green bean, green beans, green tea, ground beef, gummy bear, gummy bears,
  gummy worms, half and half, half caf, hard drive, head to toe, heart rate, hollow core, hot chocolate, hot cocoa,
  hot dog, hot dogs, hot glue, hot sauce, hot tub, hyaluronic acid, ice cream, in ear, in ground, in line, in wall,
  iron on, jelly bean, jelly beans, key lime, leave in, left hand, lip balm, long grain, loose leaf, male to female,
  male to male, maple syrup, mary jane, meat loaf, memory card, memory foam, micro sd, milk chocolate, nail polish,
  natural gas, new england, new york, new zealand, night light, night time, night vision, nut butter, oat milk,
  oil rubbed, old fashioned, olive oil, on ear, on the go, one piece, open face, over ear, over the door,
  over the range, paper towel, paper towels, passion fruit, pico de gallo, pina colada, ping pong, pinot grigio,
  pinot noir, plug in, polka dot, polo shirt, pot pie, power bank, power strip, power supply, press on, pull on,
  pumpkin spice, ready to bake, ready to cook, ready to drink, ready to feed, real wood, red pepper, red velvet,
  red wine, rice milk, ride on, right hand, roll on, root beer, rose hip, rose water, salicylic acid, sauvignon blanc,
  screw on, sewing machine, shea butter, shell on, side by side, sim card, skin on, slip on, smart watch, snap on,
  solid core, solid state, solid wood, sound bar, sour cream, soy milk, spot on, spring roll, spring rolls, stick on,
  string cheese, sweet potato, sweet potatoes, t shirt, tail on, tank top, tape measure, teddy bear, tempered glass,
  tie dye, to go, toilet paper, trail mix, two piece, type c, usb c, vanilla bean, walk in, walkie talkie,
  walkie talkies, washing machine, water heater, whipped cream, white chocolate, white rice, white tea, white wine,
  whole bean, whole grain, whole milk, whole wheat, wi fi, wild rice, witch hazel]
