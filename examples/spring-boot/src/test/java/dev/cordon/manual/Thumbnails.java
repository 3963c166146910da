package dev.cordon.manual;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.cordon.JacksonCodec;
import dev.cordon.PayloadCodec;
import dev.cordon.sandbox.Sandbox;
import dev.cordon.spring.TaskHandler;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import javax.imageio.ImageIO;
import org.springframework.context.annotation.Bean;

/** For docs/spring.md. */
class Thumbnails {
    record Photo(long id) {}

    interface Photos {
        byte[] load(Photo photo);

        void saveThumbnail(Photo photo, byte[] png);
    }

    private final Sandbox sandbox;
    private final Photos photos;

    Thumbnails(Sandbox sandbox, Photos photos) {
        this.sandbox = sandbox;
        this.photos = photos;
    }

    @TaskHandler("thumbnail")
    void thumbnail(Photo photo) throws IOException, InterruptedException {
        byte[] small = sandbox.call(Images::shrink, photos.load(photo)); // a static method, in a child JVM
        photos.saveThumbnail(photo, small); // beans and transactions stay here
    }

    static class OwnCodec {
        @Bean
        Sandbox sandbox(Sandbox.Builder builder) {
            return builder.codec(Codecs::create).build(); // a static method, which each child calls too
        }
    }

    static class Codecs {
        static PayloadCodec create() {
            return new JacksonCodec(new ObjectMapper().findAndRegisterModules());
        }
    }

    static class Images {
        static byte[] shrink(byte[] image) throws IOException {
            var small = new BufferedImage(64, 64, BufferedImage.TYPE_INT_RGB);
            small.createGraphics().drawImage(ImageIO.read(new ByteArrayInputStream(image)), 0, 0, 64, 64, null);
            var png = new ByteArrayOutputStream();
            ImageIO.write(small, "png", png);
            return png.toByteArray();
        }
    }
}
