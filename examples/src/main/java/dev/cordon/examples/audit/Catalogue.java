package dev.cordon.examples.audit;

import java.util.Map;
import java.util.TreeMap;

/**
 * The business object: large, and usually changed one field at a time.
 *
 * @param products by code, so that a diff names the product and not its place in a list
 */
public record Catalogue(String terms, Map<String, Product> products) {
    public record Product(String description, long priceInCents) {}

    public Catalogue withTerms(String terms) {
        return new Catalogue(terms, products);
    }

    public Catalogue withPrices(Map<String, Long> pricesInCents) {
        Map<String, Product> changed = new TreeMap<>(products);
        pricesInCents.forEach((code, price) ->
                changed.computeIfPresent(code, (unused, product) -> new Product(product.description(), price)));
        return new Catalogue(terms, changed);
    }
}
