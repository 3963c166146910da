package dev.cordon;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Payloads as JSON: the default codec. */
public final class JacksonCodec implements PayloadCodec {
    private final ObjectMapper mapper;
    private final Map<Class<?>, ObjectWriter> writers = new ConcurrentHashMap<>();
    private final Map<Class<?>, ObjectReader> readers = new ConcurrentHashMap<>();

    /**
     * Handles {@code java.time} and {@code Optional}, keeps every field that is not transient whether or not it has a
     * getter, and still decodes after fields were added or removed.
     */
    public JacksonCodec() {
        this(JsonMapper.builder(readingWhatItWrites())
                .addModules(new JavaTimeModule(), new Jdk8Module())
                .visibility(PropertyAccessor.FIELD, Visibility.ANY)
                .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                .disable(DeserializationFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE)
                .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
                .disable(SerializationFeature.WRITE_DURATIONS_AS_TIMESTAMPS)
                .enable(SerializationFeature.WRITE_DATES_WITH_ZONE_ID)
                .build());
    }

    /** Uses the application's own mapper, as it is. */
    public JacksonCodec(ObjectMapper mapper) {
        this.mapper = mapper;
    }

    /** Jackson reads less than it writes by default, which would strand a task that its kind's cap admitted. */
    private static JsonFactory readingWhatItWrites() {
        return JsonFactory.builder()
                .streamReadConstraints(StreamReadConstraints.builder()
                        .maxStringLength(Integer.MAX_VALUE)
                        .maxNameLength(Integer.MAX_VALUE)
                        .maxNumberLength(Integer.MAX_VALUE)
                        .build())
                .build();
    }

    @Override
    public <T> void encode(T payload, Class<T> type, OutputStream out) throws IOException {
        writers.computeIfAbsent(payload.getClass(), mapper::writerFor).writeValue(out, payload);
    }

    @Override
    public <T> T decode(byte[] bytes, Class<T> type) throws IOException {
        return readers.computeIfAbsent(type, mapper::readerFor).readValue(bytes);
    }
}
