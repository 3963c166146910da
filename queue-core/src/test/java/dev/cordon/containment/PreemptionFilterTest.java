package dev.cordon.containment;

import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.spi.containment.LoadAtDeath;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class PreemptionFilterTest {
    static final int SLOTS = 8;

    final List<LoadAtDeath> deaths = new ArrayList<>();

    @Test
    void oldWorkersThatDieTogetherMayBeOverloaded() {
        for (int worker = 0; worker < 5; worker++) {
            died(SLOTS, 900, 100 - worker);
        }

        assertThat(PreemptionFilter.possibleOverloads(deaths, SLOTS)).isEqualTo(deaths);
    }

    @Test
    void oneEarlyDeathAmongLateOnesIsIgnored() {
        regularPreemptions();
        died(SLOTS, 300, 30);
        died(SLOTS, 200, 20);
        died(SLOTS, 15, 10);

        assertThat(PreemptionFilter.possibleOverloads(deaths, SLOTS)).isEmpty();
    }

    @Test
    void anOverloadIsStillFoundInAPreemptedFleet() {
        regularPreemptions();
        died(SLOTS, 9, 7);
        died(SLOTS, 6, 4);
        died(SLOTS, 3, 1);

        assertThat(Overload.of(deaths, SLOTS)).map(Overload::limit).hasValue(SLOTS / 2);
    }

    @Test
    void deathsWithASingleTaskShowThatTheLimitDoesNotHelp() {
        died(SLOTS, 240, 210);
        died(SLOTS, 210, 180);
        died(SLOTS, 180, 150);
        died(4, 150, 120);
        died(2, 120, 90);
        died(1, 90, 60);
        died(1, 60, 30);
        assertThat(Overload.of(deaths, SLOTS)).isPresent();

        died(1, 30, 0);

        assertThat(Overload.of(deaths, SLOTS)).isEmpty();
    }

    private void regularPreemptions() {
        died(SLOTS, 900, 800);
        died(SLOTS, 800, 700);
        died(SLOTS, 700, 600);
    }

    private void died(int tasks, int joinedMinutesAgo, int diedMinutesAgo) {
        deaths.add(new LoadAtDeath("default", tasks, ofMinutes(joinedMinutesAgo), ofMinutes(diedMinutesAgo), true));
    }
}
