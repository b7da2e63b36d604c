# What sellers say of their own offer, which a product's title leaves out. For another language, write a file with
# these keys and pass --set terms=FILE.
#
# In a term, # is a number, a|b is either word, and a word in (brackets) may be missing. Case is ignored, and a space
# stands for a hyphen or for nothing too.
format: 1
condition:
  - (brand|like|as|almost) new
  - new in|with box|tags
  - new other|sealed|boxed
  - (gently|lightly|barely|never) used
  - (certified|factory|manufacturer|seller) refurbished|refurb|reconditioned|renewed
  - pre owned
  - second hand
  - open|damaged box
  - ex display|demo (model)
  - (in) (very|near) good|great|excellent|perfect|mint|new|used|fair|pristine|working|nice condition|cond
  - near mint
  - very nice|clean
  - (tested) (and|&) works great|well|perfectly
  - latest model
  - retail box|boxed|pack|packaging
  - nice looking
  - factory sealed
  - for parts|repair|spares (or) (parts|repair)
  - not|fully|tested working
  - (sold) as is
  - faulty|unboxed|unopened|unused|bnib|bnwt|nwt
  - (with) (full|extended|usa|us|uk|manufacturer|manufacturers|manufacturer's) warranty|guarantee
  - "(with) (free) # year|years|yr|yrs|month|months (parts) (and|&) (labour|manufacturers) warranty|guarantee"
shipping:
  - (with|fast|free) (and|&) free|fast|quick|express|worldwide shipping|ship|delivery|postage|p&p|s&h|dispatch
  - ships free|fast|today
  - (free) next|same day delivery|shipping|dispatch
  - in stock
  - collection only
  - usa|us|uk|top|trusted seller
  - ebay
  - (ships|shipping|import) from japan
price:
  - "(for|only|was|now|save|rrp|msrp) $|£|€ #"
  - "# $|£|€|usd|gbp|eur"
  - "# % off"
  - on|for sale
  - best|low|lowest|great|half|special|reduced|sale price|deal|offer
  - price comparison|drop
  - (buy) cheap
  - clearance offer|sale
  - no reserve
  - buy it now
  - buy|shop|order online|now|today
  - price in india|pakistan|uae|usa|uk
  - hot sale|deal
  - best seller|selling
  - must see
  - l@@k
  - "($|£|€) # cashback"
# Only the stack decoder counts these: a pack can be the product itself.
quantity: [(job) lot, lot of, bundle, bulk, wholesale, pcs, qty, extras, pack of, set of]
# These are talk too, unless most of a product's listings have them: mint is also a flavor.
doubtful:
  [mint, excellent, boxed, sealed, graded, grade a|b|c, tested, working, nib, condition, shipping, delivery, postage, sale,
  price, offer, deal, discount, bargain, clearance, amazing, beautiful, pristine, nice, wow, look, read, rare, extras]
# These hold a term, and are names all the same.
names:
  - new balance|era|world|nintendo|chapter|belgium|holland|york|england|zealand|orleans|jersey|mexico|amsterdam
  - new year|born|baby|potato|potatoes|testament|horizons
  - fisher price
  - miu miu
  - bora bora
  - chi chi
# A term of these starts any other name if three different listings, and two thirds of all, put it before one word.
name_starts: [new]
# A title's last part, after a dash or a bar, is a shop's name if it has one of these.
shops: [aliexpress, amazon, argos, best buy, costco, currys, etsy, flipkart, home depot, lazada, newegg, rakuten, shopee,
  target, walmart, wayfair, bargains, boutique, deals, depot, direct, gmbh, inc, llc, ltd, marketplace, mart, online, outlet,
  retail, reviews, shop, store, superstore, warehouse]
# Kinds of product, beside those of words.yaml. A title keeps one, and a shop's name has none.
kinds: [amplifier, book, camcorder, cartridge, case, computer, console, controller, cpu, desktop, dishwasher, drone, dslr,
  earbud, earphone, game, guitar, hdd, hob, memory, microphone, modem, motherboard, notebook, pc, player, puzzle, radio,
  receiver, scanner, server, smartphone, smartwatch, soundbar, ssd, stroller, tablet, television, toaster, toy, tripod, tv,
  vacuum, washer, watch, webcam]
# These describe a product, as colors do, however often they end a title.
attributes: [boys, girls, kids, men, mens, unisex, women, womens, small, medium, large, xs, xl, xxl, xxxl, aluminium,
  aluminum, bamboo, brass, ceramic, copper, cotton, leather, linen, nickel, oak, plastic, steel, walnut, wood, wool, left,
  right, refill, scented, unscented, unlocked, wireless, chocolate, lavender, lemon, strawberry, vanilla]
# These count as colors.
finishes: [anthracite, graphite, metallic, platinum, stainless, steel, titanium]
# Words whose letter case no rule gives.
spellings: [AC, AEG, AMD, ATX, CMOS, CPU, DIMM, DSLR, DVD, EOS, EU, GB, GHz, GPS, HD, HDMI, HP, Hz, iMac, iPad, iPhone, iPod,
  LED, LG, mAh, MacBook, MB, Mbps, MHz, MP, OLED, PC, PCI, PCIe, PlayStation, QLED, RAM, RGB, SATA, SIM, SLR, SODIMM, SPF, SSD, HDD, TB, TV,
  UHD, UK, USB, UV, WiFi, XL, XXL, II, III, IV]
