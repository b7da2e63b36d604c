# What the marketplaces agree on. They publish no word lists, so these are Shelftalk's own.
format: 1
forbid_capitals: true
forbid_promotion: true
forbid_decoration: true
forbid_shared_titles: true

# Beside the talk of price and shipping in terms.yaml.
promotional: [100% authentic, 100% genuine, 100% guaranteed, best quality, bestseller, big sale, black friday, bogo,
  buy 1 get, buy 2 get, buy one get, clearance, coupon code, cyber monday, discount code, drop shipping, dropshipping,
  final sale, flash sale, free gift, free returns, high quality, hot item, hot selling, limited offer, limited time,
  money back, new arrival, new arrivals, promo code, quality guaranteed, satisfaction guaranteed, top quality, top rated,
  while stocks last, while supplies last]

# Words that also name a product are left out: cock (a valve), bastard (a file), bitch (a dog), faggot (a dish).
offensive: [arsehole, arseholes, asshole, assholes, bullshit, cocksucker, cunt, cunts, dickhead, dipshit, "f*ck", "f**k",
  "f*cking", fuck, fucked, fucker, fuckers, fuckin, fucking, fucks, kike, motherfucker, motherfucking, nigga, niggas, nigger,
  niggers, raghead, retards, "sh*t", shit, shithead, shits, shitty, slut, sluts, son of a bitch, twat, wanker, wetback,
  whore, whores]

# No rule looks at these.
allowed: [chips ahoy!, ground clearance, high clearance, low clearance, zero clearance, clearance light, clearance lights,
  for sale sign, yahoo!, yu-gi-oh!]

# Rightly written in capitals, though they are as common as words. Rarer ones need no entry.
acronyms: [ABS, ADA, AIDS, ANSI, ARM, ASUS, BBC, BBQ, BMW, CAD, CAT, DEWALT, DIN, DIY, DNA, DOT, ENERGY, FDA, FIFA, HDMI,
  IKEA, ISO, LAN, LCD, LED, LEGO, LINK, MAC, NASA, NASCAR, NATO, NBA, NCAA, NFL, NHL, PLUS, POE, PRO, RAID, RAM, RAW, ROM, SAS, SIM, SMART,
  STAR, STEM, SUV, USA, USB, USDA, VIA, WIFI]

# Articles, conjunctions and prepositions.
repeatable: [a, an, the, and, or, but, nor, as, at, by, for, from, in, into, of, off, on, over, per, to, under, up, with,
  without]
