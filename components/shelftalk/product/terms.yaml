# What sellers say of their own offer, which a product's title should leave out. For another language, write a file
# with these three keys and pass --set terms=FILE.
format: 1
condition:
  [new, brand new, used, refurbished, refurb, renewed, pre-owned, preowned, second hand, open box, boxed, unboxed, sealed,
  mint, excellent, condition, grade, graded, ex display, for parts, faulty, as is, tested, working, nib, bnib, warranty,
  guarantee]
shipping:
  [shipping, ship, ships, free shipping, delivery, next day, postage, p&p, dispatch, in stock, collection, seller, sale,
  price, offer, deal, discount, cheap, ebay, "$", "£", "€"]
quantity: [lot, lot of, job lot, bundle, bulk, wholesale, pcs, qty, extras, pack of, set of]
