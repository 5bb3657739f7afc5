{# The XML sitemap index, which lists the sitemaps. #}
<?xml version="1.0" encoding="UTF-8"?>
<sitemapindex xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
{% for address in addresses %}
<sitemap><loc>{{ address }}</loc></sitemap>
{% endfor %}
</sitemapindex>
