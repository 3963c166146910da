package dev.cordon.testkit.simulation;

import static java.time.Duration.ofMillis;

import java.time.Duration;
import java.util.List;
import java.util.random.RandomGenerator;

/** Makes random choices from a seeded generator. */
record RandomChoices(RandomGenerator generator) {
    int between(int least, int most) {
        return generator.nextInt(least, most + 1);
    }

    boolean oneIn(int times) {
        return generator.nextInt(times) == 0;
    }

    <T> T pick(List<T> choices) {
        return choices.get(generator.nextInt(choices.size()));
    }

    Duration upTo(Duration most) {
        return ofMillis(generator.nextLong(most.toMillis() + 1));
    }

    /** Up to one of the bounds, so that short times are as likely as long ones. */
    Duration upToOneOf(Duration... bounds) {
        return upTo(pick(List.of(bounds)));
    }
}
