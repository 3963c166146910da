package dev.cordon.examples.demo;

/** What happened is not what the demo is there to show. */
final class BrokenClaim extends RuntimeException {
    BrokenClaim(String reason) {
        super(reason);
    }

    static void unless(boolean claim, String reason) {
        if (!claim) {
            throw new BrokenClaim(reason);
        }
    }
}
