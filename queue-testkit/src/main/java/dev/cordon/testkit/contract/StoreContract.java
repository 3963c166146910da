package dev.cordon.testkit.contract;

import dev.cordon.spi.TaskStore;
import java.time.Duration;
import org.junit.jupiter.api.Nested;

/** Extend this in a JUnit 5 test to hold a store to the contract. It needs AssertJ on the class path. */
public abstract class StoreContract {
    /** An empty store, which the suite closes. */
    protected abstract TaskStore newStore();

    /** Returns when the store's clock has moved on by at least this much, which is never over a second. */
    protected abstract void letPass(Duration time);

    @Nested
    class Enqueueing extends IntakeContract {
        Enqueueing() {
            super(StoreContract.this);
        }
    }

    @Nested
    class Claiming extends ClaimContract {
        Claiming() {
            super(StoreContract.this);
        }
    }

    @Nested
    class Finishing extends FinishContract {
        Finishing() {
            super(StoreContract.this);
        }
    }

    @Nested
    class Recovering extends RecoveryContract {
        Recovering() {
            super(StoreContract.this);
        }
    }

    @Nested
    class Isolating extends IsolationContract {
        Isolating() {
            super(StoreContract.this);
        }
    }

    @Nested
    class Operating extends ControlsContract {
        Operating() {
            super(StoreContract.this);
        }
    }

    @Nested
    class Browsing extends BrowsingContract {
        Browsing() {
            super(StoreContract.this);
        }
    }

    @Nested
    class Keys extends KeyContract {
        Keys() {
            super(StoreContract.this);
        }
    }

    @Nested
    class TaskLife extends LifeContract {
        TaskLife() {
            super(StoreContract.this);
        }
    }

    @Nested
    class FlowControl extends FlowContract {
        FlowControl() {
            super(StoreContract.this);
        }
    }

    @Nested
    class Batching extends BatchContract {
        Batching() {
            super(StoreContract.this);
        }
    }

    @Nested
    class Scheduling extends ScheduleContract {
        Scheduling() {
            super(StoreContract.this);
        }
    }

    @Nested
    class Overseeing extends OverviewContract {
        Overseeing() {
            super(StoreContract.this);
        }
    }

    @Nested
    class Trimming extends RetentionContract {
        Trimming() {
            super(StoreContract.this);
        }
    }
}
