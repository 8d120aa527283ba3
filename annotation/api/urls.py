from django.urls import include, path
from drf_spectacular.views import SpectacularJSONAPIView

from annotation.api import (
    adjudicating,
    annotating,
    campaigns,
    comparing,
    exports,
    goals,
    groups,
    imports,
    inbox,
    members,
    pay,
    planning,
    protocols,
    quality,
    recruiting,
    results,
    scoring,
    setup,
    teams,
    training,
    work,
)

campaign = [
    *annotating.urlpatterns,  # first, because routes are tried in order and these get most requests
    *campaigns.urlpatterns,
    *setup.urlpatterns,
    *imports.urlpatterns,
    *planning.urlpatterns,
    *protocols.urlpatterns,
    *goals.urlpatterns,
    *members.urlpatterns,
    *recruiting.urlpatterns,
    *teams.urlpatterns,
    *work.urlpatterns,
    *training.urlpatterns,
    *quality.urlpatterns,
    *inbox.urlpatterns,
    *adjudicating.urlpatterns,
    *pay.urlpatterns,
    *results.urlpatterns,
    *comparing.urlpatterns,
    *scoring.urlpatterns,
    *exports.urlpatterns,
]

app_name = "api"
urlpatterns = [
    path("campaigns/<campaign:name>/", include(campaign)),
    path("schema/", SpectacularJSONAPIView.as_view(), name="schema"),
    *imports.site_urlpatterns,
    *groups.site_urlpatterns,
    *planning.site_urlpatterns,
    *teams.site_urlpatterns,
]
