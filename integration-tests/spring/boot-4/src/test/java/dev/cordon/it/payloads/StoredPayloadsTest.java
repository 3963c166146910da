package dev.cordon.it.payloads;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonAnySetter;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.cordon.TaskKind;
import dev.cordon.testkit.TestQueue;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** JSON that an older class, an older release or a person wrote. */
class StoredPayloadsTest {
    record Charge(String account, long cents) {}

    @ParameterizedTest
    @EnumSource
    void aRenamedFieldFailsWithBothNamesAndTheFix(Codec codec) {
        assertThatThrownBy(() -> codec.decode("{\"account\":\"secret\",\"amount\":5}", Charge.class))
                .hasMessage("The JSON has \"amount\", which Charge does not have, and lacks \"cents\". If a field was "
                        + "renamed, put @JsonAlias(\"amount\") on it. If one was removed, put "
                        + "@JsonIgnoreProperties(\"amount\") on the class.");
    }

    @ParameterizedTest
    @EnumSource
    void aRenamedFieldFailsItsTaskAndReachesNoHandler(Codec codec) {
        TestQueue queue = TestQueue.inMemory(Instant.EPOCH, codec.get());
        List<Charge> handled = new ArrayList<>();
        queue.worker()
                .handle(TaskKind.of("charge", Charge.class), (charge, run) -> handled.add(charge))
                .start();

        long id = queue.enqueue(TaskKind.of("charge", Map.class).task(Map.of("account", "a", "amount", 5)))
                .id();
        queue.runDue();

        queue.assertThat(id).hasErrorContaining("@JsonAlias(\"amount\")");
        assertThat(handled).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void aFractionIsNeverDroppedToFitAWholeNumber(Codec codec) throws IOException {
        assertThatThrownBy(() -> codec.decode("{\"account\":\"a\",\"cents\":19.99}", Charge.class))
                .hasMessageContaining("a fraction in \"cents\"")
                .hasMessageNotContaining("19");
        assertThat(codec.decode("{\"account\":\"a\",\"cents\":19.00}", Charge.class))
                .isEqualTo(new Charge("a", 19));
        assertThat(codec.decode("{\"account\":\"a\",\"cents\":null,\"removed\":1}", Charge.class))
                .isEqualTo(new Charge("a", 0));
    }

    @SuppressWarnings("ArrayRecordComponent")
    record Wholes(long[] array, List<Integer> list, OptionalLong optional, AtomicInteger atomic, BigInteger big) {}

    @ParameterizedTest
    @EnumSource
    void noKindOfWholeNumberDropsAFraction(Codec codec) throws IOException {
        String whole = "{\"array\":[7,1.0],\"list\":[2.0],\"optional\":3.0,\"atomic\":4.0,\"big\":5.0}";
        assertThat(codec.decode(whole, Wholes.class).array()).containsExactly(7, 1);

        for (int number = 1; number <= 5; number++) {
            String json = whole.replace(number + ".0", number + ".5");
            assertThatThrownBy(() -> codec.decode(json, Wholes.class), json).hasMessageContaining("fraction");
        }
    }

    record Aliased(String account, @JsonAlias("amount") long cents) {}

    @JsonIgnoreProperties("amount")
    record Ignoring(String account, long cents) {}

    @JsonIgnoreProperties(value = "amount", ignoreUnknown = true)
    record IgnoringAll(String account, long cents) {}

    record Nested(IgnoringAll all, Ignoring one) {}

    @ParameterizedTest
    @EnumSource
    void eachCureWorks(Codec codec) throws IOException {
        String json = "{\"account\":\"a\",\"amount\":5}";

        assertThat(codec.decode("{\"amount\":5}", Aliased.class)).isEqualTo(new Aliased(null, 5));
        assertThat(codec.decode("{\"account\":\"a\",\"amount\":5,\"removed\":1}", Aliased.class))
                .isEqualTo(new Aliased("a", 5));
        assertThat(codec.decode("{\"all\":%1$s,\"one\":%1$s,\"removed\":1}".formatted(json), Nested.class))
                .isEqualTo(new Nested(new IgnoringAll("a", 0), new Ignoring("a", 0)));
    }

    @ParameterizedTest
    @EnumSource
    void onlyAddingOrOnlyRemovingDecodes(Codec codec) throws IOException {
        assertThat(codec.decode("{\"account\":\"a\"}", Charge.class)).isEqualTo(new Charge("a", 0));
        assertThat(codec.decode("{\"removed\":{\"a\":[1]},\"account\":null,\"cents\":5}", Charge.class))
                .isEqualTo(new Charge(null, 5));
    }

    @JsonIgnoreProperties(ignoreUnknown = true)
    record Tolerant(String account, long cents) {}

    record TolerantField(
            @JsonIgnoreProperties(ignoreUnknown = true) Charge charge) {}

    @ParameterizedTest
    @EnumSource
    void ignoringUnknownFieldsDoesNotHideARename(Codec codec) throws IOException {
        String renamed = "{\"account\":\"a\",\"amount\":5}";

        assertThatThrownBy(() -> codec.decode(renamed, Tolerant.class))
                .hasMessageContainingAll("\"amount\"", "\"cents\"");
        assertThatThrownBy(() -> codec.decode("{\"charge\":" + renamed + "}", TolerantField.class))
                .hasMessageContainingAll("\"amount\"", "\"cents\"");
        assertThat(codec.decode("{\"account\":\"a\",\"cents\":5,\"removed\":1}", Tolerant.class))
                .isEqualTo(new Tolerant("a", 5));
    }

    sealed interface Payment {}

    record Cash(String account, long cents) implements Payment {}

    record IgnoringInFields(
            @JsonIgnoreProperties("amount") Charge one,
            @JsonIgnoreProperties("amount") List<Charge> many,
            @JsonIgnoreProperties("amount") Payment payment,
            @JsonIgnoreProperties("account") Charge anonymous,
            Charge plain) {}

    static final class IgnoringUnwrapped {
        @JsonUnwrapped
        @JsonIgnoreProperties("amount")
        Charge charge;
    }

    @ParameterizedTest
    @EnumSource
    void aNameThatAFieldIgnoresIsNoRenameInThatFieldAlone(Codec codec) throws IOException {
        String old = "{\"account\":\"a\",\"amount\":5}";
        // The removed field makes the rename check run.
        String json = """
                {"one":%1$s,"many":[%1$s],"payment":{"@type":"Cash","account":"a","amount":5},
                 "anonymous":{"cents":5,"removed":1},"plain":%2$s}""";
        Charge charge = new Charge("a", 0);

        assertThat(codec.decode(json.formatted(old, "null"), IgnoringInFields.class))
                .isEqualTo(new IgnoringInFields(charge, List.of(charge), new Cash("a", 0), new Charge(null, 5), null));
        assertThatThrownBy(() -> codec.decode(json.formatted(old, old), IgnoringInFields.class))
                .hasMessageContainingAll("\"amount\"", "lacks \"cents\"");
        assertThat(codec.decode(old, IgnoringUnwrapped.class).charge).isEqualTo(charge);
    }

    record Invoice(long id, @JsonUnwrapped Charge charge) {}

    static final class Reminder {
        @JsonUnwrapped(prefix = "due_")
        Invoice invoice;
    }

    record Transfer(
            @JsonUnwrapped(prefix = "from_") Aliased from,
            @JsonUnwrapped(prefix = "to_") Ignoring to) {}

    @ParameterizedTest
    @EnumSource
    void unwrappingDoesNotHideARename(Codec codec) throws IOException {
        assertThatThrownBy(() -> codec.decode("{\"id\":1,\"account\":\"a\",\"amount\":5}", Invoice.class))
                .hasMessageContainingAll("\"amount\"", "lacks \"cents\"");
        assertThatThrownBy(() -> codec.decode("{\"number\":1,\"account\":\"a\",\"cents\":5}", Invoice.class))
                .hasMessageContainingAll("\"number\"", "lacks \"id\"");
        assertThatThrownBy(() -> codec.decode("{\"due_id\":1,\"due_account\":\"a\",\"due_amount\":5}", Reminder.class))
                .hasMessageContainingAll("lacks \"due_cents\"", "@JsonAlias(\"amount\")");

        assertThat(codec.decode("{\"id\":1,\"account\":\"a\"}", Invoice.class))
                .isEqualTo(new Invoice(1, new Charge("a", 0)));
        assertThat(codec.decode("{\"id\":1,\"account\":\"a\",\"cents\":5,\"removed\":1}", Invoice.class))
                .isEqualTo(new Invoice(1, new Charge("a", 5)));
        assertThat(codec.decode(
                        "{\"from_account\":\"a\",\"from_amount\":5,\"to_account\":\"b\",\"to_amount\":6}",
                        Transfer.class))
                .isEqualTo(new Transfer(new Aliased("a", 5), new Ignoring("b", 0)));
    }

    static final class Extensible {
        long added;

        @JsonAnySetter
        final Map<String, Object> extra = new HashMap<>();
    }

    @ParameterizedTest
    @EnumSource
    void aClassThatKeepsAnyFieldMayGainOne(Codec codec) throws IOException {
        assertThat(codec.decode("{\"colour\":\"red\"}", Extensible.class).extra).isEqualTo(Map.of("colour", "red"));
    }

    sealed interface Step {}

    record Bill(List<Charge> charges) implements Step {
        Bill {
            Objects.requireNonNull(charges);
        }
    }

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
    @JsonSubTypes(@JsonSubTypes.Type(value = Refund.class, name = "refund"))
    interface Event {}

    static final class Refund implements Event {
        long cents;
    }

    record Plan(Map<String, Step> steps, Event event) {}

    @ParameterizedTest
    @EnumSource
    void aRenameIsFoundAtAnyDepth(Codec codec) {
        assertThatThrownBy(() -> codec.decode(
                        "{\"steps\":{\"a\":{\"@type\":\"Bill\",\"charges\":[{\"account\":\"a\",\"amount\":5}]}}}",
                        Plan.class))
                .hasMessageContainingAll("Charge", "\"amount\"", "\"cents\"");
        assertThatThrownBy(() -> codec.decode("{\"steps\":{\"a\":{\"@type\":\"Bill\",\"lines\":[]}}}", Plan.class))
                .hasMessageContainingAll("Bill", "\"lines\"", "\"charges\"");
        assertThatThrownBy(() -> codec.decode("{\"event\":{\"kind\":\"refund\",\"amount\":5}}", Plan.class))
                .hasMessageContainingAll("Refund", "\"amount\"", "\"cents\"");
    }

    @JsonInclude(JsonInclude.Include.NON_NULL)
    record Before(String to, String note, String legacy) {}

    @JsonInclude(JsonInclude.Include.NON_NULL)
    record After(String to, String note) {}

    @JsonInclude(JsonInclude.Include.NON_NULL)
    record Renamed(String recipient, String note, String legacy) {}

    @ParameterizedTest
    @EnumSource
    void aNullThatTheMapperWouldLeaveOutIsNoRename(Codec codec) throws IOException {
        String json = codec.encode(new Before("a", null, "b"));

        assertThat(codec.decode(json, After.class)).isEqualTo(new After("a", null));
        assertThat(codec.decode("{\"to\":\"a\",\"removed\":1}", After.class)).isEqualTo(new After("a", null));
        assertThatThrownBy(() -> codec.decode(json, Renamed.class)).hasMessageContainingAll("\"to\"", "\"recipient\"");
    }

    record Order(List<String> items, List<String> added) {
        public List<String> getLines() {
            return items;
        }

        public List<String> getSortedLines() {
            return items.stream().sorted().toList();
        }

        public boolean isEmpty() {
            return items.isEmpty();
        }
    }

    @ParameterizedTest
    @EnumSource
    void storedValuesOfComputedGettersAreSkippedEvenIfAFieldWasAdded(Codec codec) throws IOException {
        String json = "{\"items\":[\"b\",\"a\"],\"lines\":[\"b\",\"a\"],\"sortedLines\":[\"a\",\"b\"],\"empty\":false}";

        assertThat(codec.decode(json, Order.class)).isEqualTo(new Order(List.of("b", "a"), null));
    }

    record Reply(Reply next, boolean added) {
        static final AtomicInteger created = new AtomicInteger();

        Reply {
            created.incrementAndGet();
        }

        public boolean isLast() {
            return next == null;
        }
    }

    @ParameterizedTest
    @EnumSource
    void theWorkToReadAChangedClassDoesNotMultiplyWithEachLevel(Codec codec) throws IOException {
        String json = "{\"last\":false,\"next\":".repeat(9) + "{\"last\":true,\"next\":null}" + "}".repeat(9);
        Reply.created.set(0);

        assertThat(codec.decode(json, Reply.class).isLast()).isFalse();
        assertThat(Reply.created).hasValueLessThan(200);
    }

    static final class Basket {
        private final List<String> contents = new ArrayList<>();

        public List<String> getItems() {
            return contents;
        }
    }

    record Price(long cents) {
        public long getAmount() {
            return cents / 100;
        }
    }

    @ParameterizedTest
    @EnumSource
    void aValueThatIsStoredOnlyUnderAGettersNameIsNotLost(Codec codec) throws IOException {
        assertThat(codec.decode("{\"items\":[\"a\"]}", Basket.class).getItems()).containsExactly("a");
        assertThatThrownBy(() -> codec.decode("{\"amount\":5}", Price.class))
                .hasMessageContainingAll("\"amount\"", "\"cents\"");
    }

    static final class Email {
        final String address;

        public Email(String address) {
            this.address = address;
        }
    }

    record Notice(Email to, ZonedDateTime at, Instant sent, BigDecimal price) {}

    @ParameterizedTest
    @EnumSource
    void otherSpellingsOfAValueDecode(Codec codec) throws IOException {
        Notice notice = codec.decode(
                "{\"to\": \"a@example.com\", \"at\": \"2027-01-01T00:30:00+01:00\", \"sent\": 1.5, \"price\": 1.10, \"removed\": 1}",
                Notice.class);

        assertThat(notice.to().address).isEqualTo("a@example.com");
        assertThat(notice.at()).hasToString("2027-01-01T00:30+01:00");
        assertThat(notice.sent()).isEqualTo(Instant.ofEpochMilli(1500));
        assertThat(notice.price()).isEqualTo(new BigDecimal("1.10"));
    }
}
