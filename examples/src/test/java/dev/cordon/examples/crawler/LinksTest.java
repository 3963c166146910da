package dev.cordon.examples.crawler;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.util.List;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.Test;

class LinksTest {
    private static final String SITE = "http://127.0.0.1:8080";
    private static final URI PAGE = URI.create(SITE + "/docs/page.html");

    @Test
    void relativeLinksAreResolvedAndLoseTheirFragments() {
        assertThat(follow("a.html#one", "a.html#two", "../b.html?x=1#top", "/c/", "#top", SITE))
                .containsExactly("/docs/a.html", "/b.html?x=1", "/c/", "/docs/page.html", "/");
    }

    @Test
    void linksToOtherOriginsAreNotFollowed() {
        assertThat(follow(
                        "http://127.0.0.1:8081/",
                        "https://127.0.0.1:8080/",
                        "//other.invalid:8080/",
                        "http://127.0.0.1:8080@other.invalid/",
                        "mailto:ada@other.invalid",
                        "javascript:void(0)",
                        "file:///page.html"))
                .isEmpty();
    }

    @Test
    void differentSpellingsOfALinkAreOnePage() {
        assertThat(follow("café 😀~.html", "caf%c3%a9%20😀%7E.html", "./x/../caf%C3%A9 %F0%9F%98%80~.html"))
                .containsExactly("/docs/caf%C3%A9%20%F0%9F%98%80~.html");
    }

    @Test
    void charactersThatAUriCannotHoldAreEscaped() {
        assertThat(follow("100%.html", "a[1]|$2.html"))
                .containsExactly("/docs/100%25.html", "/docs/a%5B1%5D%7C$2.html");
    }

    @Test
    void malformedAndOverlongLinksAreSkipped() {
        assertThat(follow("http://[broken/", "http://", "x".repeat(3000), "good.html"))
                .containsExactly("/docs/good.html");
    }

    @Test
    void framesAreFollowedAndABaseCannotLeadOffTheSite() {
        Document page = Jsoup.parse(
                "<base href='http://other.invalid/'><a href='a.html'></a><iframe src='" + SITE + "/b.html'></iframe>",
                PAGE.toString());

        assertThat(Links.in(page)).containsExactly(URI.create(SITE + "/b.html"));
    }

    @Test
    void aRedirectIsFollowedOnlyWithinTheOrigin() {
        assertThat(Links.redirect(PAGE, "../moved.html#top")).containsExactly(URI.create(SITE + "/moved.html"));
        assertThat(Links.redirect(PAGE, "http://127.0.0.1:8081/moved.html")).isEmpty();
    }

    private static List<String> follow(String... hrefs) {
        var page = new Document(PAGE.toString());
        for (String href : hrefs) {
            page.appendElement("a").attr("href", href);
        }
        return Links.in(page).stream()
                .map(link -> link.toString().replace(SITE, ""))
                .toList();
    }
}
