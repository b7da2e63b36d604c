"""Title quality: could a listing's title head the product's page?"""
