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
# Only the stack decoder counts these: a pack can be the product itself.
quantity: [(job) lot, lot of, bundle, bulk, wholesale, pcs, qty, extras, pack of, set of]
# These are talk too, unless most of a product's listings have them: mint is also a flavor.
doubtful:
  [mint, excellent, boxed, sealed, graded, grade a|b|c, tested, working, nib, condition, shipping, delivery, postage, sale,
  price, offer, deal, discount, bargain, clearance]
# These hold a term, and are names all the same.
names:
  - new balance|era|world|nintendo|chapter|belgium|holland|york|england|zealand|orleans|jersey|mexico|amsterdam
  - new year|born|baby|potato|potatoes|testament|horizons
  - fisher price
# A term of these starts any other name if three different listings, and two thirds of all, put it before one word.
name_starts: [new]
