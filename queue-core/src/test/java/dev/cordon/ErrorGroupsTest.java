package dev.cordon;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ErrorGroupsTest {
    /** Messages as libraries write them, one for each cause. Each of $n, $id, $text, $host, $url, $date and $time differs between tasks. */
    private static final List<String> CAUSES = List.of(
            "java.net.UnknownHostException: $host: Name or service not known",
            "java.net.SocketTimeoutException: Read timed out",
            "java.net.SocketTimeoutException: Connect timed out",
            "org.apache.hc.client5.http.HttpHostConnectException: Connect to $url [$host/10.0.0.$n] failed: Connection refused",
            "org.postgresql.util.PSQLException: ERROR: duplicate key value violates unique constraint \"users_email_key\"\n  Detail: Key (email)=($text) already exists.",
            "org.postgresql.util.PSQLException: ERROR: duplicate key value violates unique constraint \"orders_pkey\"\n  Detail: Key (id)=($n) already exists.",
            "org.springframework.dao.DuplicateKeyException: Key (name)=($text) already exists.",
            "java.sql.SQLIntegrityConstraintViolationException: Duplicate entry '$text' for key 'users.email'",
            "java.sql.SQLException: ORA-00001: unique constraint violated for $id",
            "java.sql.SQLException: ORA-00060: deadlock detected while waiting for resource",
            "java.sql.SQLTransientConnectionException: HikariPool-$n - Connection is not available, request timed out after $nms (total=$n, active=$n, idle=$n)",
            "java.io.IOException: Server returned HTTP response code: 503 for URL: $url",
            "java.io.IOException: Server returned HTTP response code: 404 for URL: $url",
            "retrofit2.HttpException: HTTP 429 ",
            "retrofit2.HttpException: HTTP 500 ",
            "org.springframework.web.client.ResourceAccessException: I/O error on POST request for \"$url\": Connection reset",
            "org.springframework.web.client.HttpClientErrorException$NotFound: 404 Not Found: \"{\"error\":\"$text\",\"id\":$n}\"",
            "software.amazon.awssdk.services.s3.model.S3Exception: Access Denied (Service: S3, Status Code: 403, Request ID: $id)",
            "com.stripe.exception.InvalidRequestException: No such customer: '$id'; code: resource_missing; request-id: req_NffrFeUfNVxHib",
            "com.fasterxml.jackson.core.JsonParseException: Unrecognized token '$text': was expecting (JSON String, Number)\n at [Source: $text; line: $n]",
            "java.lang.NullPointerException: Cannot invoke \"String.length()\" because \"<local$n>\" is null",
            "java.lang.NullPointerException: Cannot invoke \"com.shop.Order.total()\" because \"order\" is null",
            "java.lang.NumberFormatException: For input string: \"$text\"",
            "java.lang.IndexOutOfBoundsException: Index $n out of bounds for length $n",
            "java.nio.file.NoSuchFileException: /var/data/$id/report.pdf",
            "jakarta.mail.SendFailedException: 550 5.1.1 <ann@$host>: Recipient address rejected",
            "io.jsonwebtoken.ExpiredJwtException: JWT expired at $date. Current time: $date, a difference of $n milliseconds.",
            "io.grpc.StatusRuntimeException: DEADLINE_EXCEEDED: deadline exceeded after $n.$ns. [remote_addr=$host/[2001:db8::$n]:443]",
            "java.lang.IllegalStateException: Couldn't find the orders [$list]",
            "Timed out after $time.");

    @Test
    void messagesThatDifferOnlyInTheirValuesFormOneGroupForEachCause() {
        Set<Set<String>> keys = new HashSet<>();
        for (long seed = 0; seed < 20; seed++) {
            Random random = new Random(seed);
            List<TaskError> errors = IntStream.range(0, CAUSES.size() * 20)
                    .mapToObj(id -> new TaskError(id, "kind", fill(CAUSES.get(id % CAUSES.size()), random)))
                    .toList();

            List<ErrorGroup> groups = ErrorGroups.group(errors);

            assertThat(groups).as("seed %s", seed).allSatisfy(group -> {
                assertThat(group.taskIds()).as(group.pattern()).hasSize(20);
                assertThat(group.taskIds().stream()
                                .map(id -> id % CAUSES.size())
                                .distinct())
                        .as(group.pattern())
                        .hasSize(1);
            });
            keys.add(groups.stream().map(ErrorGroup::key).collect(Collectors.toSet()));
        }
        assertThat(keys).singleElement().satisfies(same -> assertThat(same).hasSameSizeAs(CAUSES));
    }

    @Test
    void theLargestGroupIsFirstAndHasItsNewestErrorAsExample() {
        List<TaskError> errors = List.of(
                new TaskError(3, "a", "Disk full"),
                new TaskError(2, "b", "No user 7 at \"x\"."),
                new TaskError(1, "a", "No user 8 at \"y z\"."));

        ErrorGroup first = ErrorGroups.group(errors).get(0);

        assertThat(first)
                .isEqualTo(new ErrorGroup(
                        first.key(), "No user … at ….", errors.get(1), List.of("a", "b"), List.of(2L, 1L)));
        assertThat(first.key()).matches("[0-9a-f]{10}");
    }

    @Test
    void anyTextIsInExactlyOneGroup() {
        String alphabet = "\"'`“”\\()=[],.:!? \n/@_aZ09…\uD83D";
        Random random = new Random(1);
        List<TaskError> errors = IntStream.range(0, 20_000)
                .mapToObj(id -> new TaskError(
                        id,
                        "kind",
                        random.ints(random.nextInt(id % 100 == 0 ? 2000 : 12), 0, alphabet.length())
                                .mapToObj(at -> alphabet.substring(at, at + 1))
                                .collect(Collectors.joining())))
                .toList();

        assertThat(ErrorGroups.group(errors).stream()
                        .flatMap(group -> group.taskIds().stream())
                        .sorted())
                .containsExactlyElementsOf(
                        errors.stream().map(TaskError::taskId).toList());
    }

    private static String fill(String cause, Random random) {
        return Pattern.compile("\\$(n|id|text|host|url|date|time|list)")
                .matcher(cause)
                .replaceAll(slot -> switch (slot.group(1)) {
                    case "n" -> Integer.toString(random.nextInt(1 << random.nextInt(30)));
                    case "id" ->
                        pick(
                                random,
                                new UUID(random.nextLong(), random.nextLong()).toString(),
                                "ord_" + random.nextInt(999),
                                "cus_QxLmnoPqRs");
                    case "text" -> pick(random, "Ann", "O'Brien", "two words", "12", "Zoë");
                    case "host" ->
                        pick(
                                random,
                                "example.org",
                                "api.shop.example",
                                "db-" + random.nextInt(9) + ".internal",
                                "192.0.2.1");
                    case "url" ->
                        "https://example.org/" + pick(random, "", "a/b?c=d&e=f", "users/" + random.nextInt(999));
                    case "date" ->
                        pick(
                                random,
                                Instant.ofEpochSecond(random.nextInt()).toString(),
                                "Mon Jan 04 10:00:00 2027",
                                "Fri Dec 31 23:59:59 2027");
                    case "time" -> pick(random, "500 ms", "30 s", "1 min 19 s", "2 h");
                    default ->
                        random.ints(1 + random.nextInt(5), 0, 999)
                                .mapToObj(Integer::toString)
                                .collect(Collectors.joining(", "));
                });
    }

    private static String pick(Random random, String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
