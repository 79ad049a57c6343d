from vpc_widgets import widgets

WIDGETS = [getattr(widgets, name) for name in sorted(widgets.__all__) if name[0].isupper()]
