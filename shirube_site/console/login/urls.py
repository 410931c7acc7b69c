from django.urls import path

from shirube_site.console.login import joining, resetting, sign_on

urlpatterns = [
    path("join/<str:token>/", joining.join, name="join"),
    path("reset/<str:token>/", resetting.reset, name="reset"),
    path("sso/", sign_on.start, name="sign_on"),
    path("sso/link/", sign_on.change_link, name="sign_on_link"),
    path("sso/callback/", sign_on.callback, name="sign_on_callback"),
]
