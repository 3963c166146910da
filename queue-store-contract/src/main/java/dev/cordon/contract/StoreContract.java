package dev.cordon.contract;

import dev.cordon.spi.TaskStore;
import java.time.Duration;
import org.junit.jupiter.api.Nested;

/** The tests that every store must pass. Extend it in a JUnit 5 test of the store. */
public abstract class StoreContract {
    /** An empty store, which the suite closes. */
    protected abstract TaskStore newStore();

    /** Returns when the store's clock has moved on by at least this much, which is never over a second. */
    protected abstract void advanceClock(Duration time);

    @Nested
    class Enqueueing extends EnqueueContract {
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
    class Finishing extends RunContract {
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
    class Administering extends AdminContract {
        Administering() {
            super(StoreContract.this);
        }
    }

    @Nested
    class Querying extends QueryContract {
        Querying() {
            super(StoreContract.this);
        }
    }

    @Nested
    class UniqueKeys extends UniqueKeyContract {
        UniqueKeys() {
            super(StoreContract.this);
        }
    }

    @Nested
    class TaskLifecycle extends TaskLifecycleContract {
        TaskLifecycle() {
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
    class Overviews extends OverviewContract {
        Overviews() {
            super(StoreContract.this);
        }
    }

    @Nested
    class HistoryRetention extends RetentionContract {
        HistoryRetention() {
            super(StoreContract.this);
        }
    }
}
